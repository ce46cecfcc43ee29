// The match so far: the score, the xG, and the list of shots.

import { byId, control, counted, humanise, joined } from "../shared/dom.js";
import { item, markCurrent } from "../shared/list.js";
import { minuteLabel } from "./clock.js";
import { credited, eventsOf, isGoal, loggedSides, SIDES, sideOf } from "./matches.js";
import { isDraft, onChange, open, session, withMatch } from "./session.js";
import { store, xgOf } from "./store.js";
import { showTimeline } from "./timeline.js";

const list = byId("shots");
const figure = (/** @type {Entry} */ event) => (event.entry === "shot" ? (xgOf(event.id)?.toFixed(2) ?? "…") : "");

/** @type {(match: Match, events: Entry[]) => void} */
const showScore = (match, events) => {
  for (const side of SIDES) {
    const own = events.filter((event) => credited(match, event) === side);
    const scores = own.filter(({ entry }) => entry === "shot").map(({ id }) => xgOf(id));
    const total = scores.reduce((/** @type {number} */ sum, xg) => sum + (xg ?? 0), 0).toFixed(2);
    const logged = loggedSides(match).includes(side);
    const sum = joined(`${total}${scores.includes(undefined) ? "+" : ""} xG`, counted(scores.length, "shot"));
    byId(`${side}-name`).textContent = match[side];
    byId(`${side}-goals`).textContent = String(logged ? own.filter(isGoal).length : (match[`${side}_score`] ?? "?"));
    byId(`${side}-xg`).textContent = logged ? sum : "not logged";
  }
  const final = SIDES.map((side) => match[`${side}_score`]);
  const differs = SIDES.some((side, at) => String(final[at]) !== byId(`${side}-goals`).textContent);
  byId("final-score").hidden = final.includes(undefined) || !differs;
  byId("final-score").textContent = `The goals logged so far don't add up to the final score, ${final.join("–")}.`;
};

/** @type {(match: Match, event: Entry) => HTMLElement} */
const row = (match, event) => {
  const minute = minuteLabel(match, event);
  const about = joined(
    minute && `${minute}′`,
    event.player && event.team,
    event.entry === "own_goal" && "own goal",
    event.situation === "penalty" ? "penalty" : humanise(event.body_part),
    event.outcome !== "goal" && humanise(event.outcome),
    store.trouble && store.unsaved.has(event.id) && "not saved yet",
  );
  const element = item(`#${event.id}`, event.player ?? event.team ?? "", about, figure(event), isGoal(event));
  element.className = sideOf(match, event);
  element.onclick = (click) => {
    click.preventDefault();
    open(event);
  };
  return element;
};

onChange((match, opened) => {
  const events = eventsOf(match);
  showScore(match, events);
  showTimeline(match, events);
  const focused = list.querySelector(":focus")?.getAttribute("href");
  list.replaceChildren(...events.toReversed().map((event) => row(match, event)));
  markCurrent(list, `#${opened?.id ?? session.lastId}`);
  [...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  list.inert = isDraft();
  byId("no-shots").hidden = events.length > 0;
  const last = events.find(({ id }) => id === session.lastId);
  byId("last").hidden = !last;
  byId("last-shot").textContent = last ? joined(last.player ?? last.team, figure(last) && `${figure(last)} xG`) : "";
  control("edit-last").onclick = () => last && open(last);
});

new ResizeObserver(withMatch((match) => showTimeline(match, eventsOf(match)))).observe(byId("log"));
