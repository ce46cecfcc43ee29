// The bar at the top, and the controls that turn the pitch. Each import draws its own part of the page.

import { byId, control, set } from "../shared/dom.js";
import { PERIODS } from "./clock.js";
import { altered, commit, retrace, steps } from "./history.js";
import { openMatchForm } from "./match-form.js";
import { DIRECTIONS, everPresent, matches, turnOf } from "./matches.js";
import { currentMatch, events, isDraft, session, update, withMatch } from "./session.js";
import { file, store, sync } from "./store.js";
// The form goes first, as it decides how much room the pitch has.
import "./shot-form.js";
import "./marking.js";
import "./goal-mouth.js";
import "./log.js";
import "./status.js";
import "./keys.js";

function titleOf(/** @type {Match} */ { home, away, date }) {
  const day = date && new Date(`${date}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });
  return `${home} v ${away}${day ? `, ${day}` : ""}`;
}

events.addEventListener("change", () => {
  const [match, all] = [currentMatch(), matches()];
  // A match that is added elsewhere must not take the place of the one in view.
  session.matchId = isDraft() || !session.drafts.length ? (match?.id ?? session.matchId) : session.matchId;
  document.body.classList.toggle("has-match", Boolean(match));
  byId("welcome").hidden = Boolean(match) || !store.loaded;
  byId("match").replaceChildren(...all.map((each) => new Option(titleOf(each), each.id, false, each === match)));
  for (const id of ["match", "new-match", "edit-match"]) control(id).disabled = isDraft();
  control("undo").disabled = !steps.undo.length && !isDraft();
  control("redo").disabled = !steps.redo.length || isDraft();
  control("period").value = String(session.period);
  const clubs = everPresent();
  set(byId("match-report"), { href: `api/report?${new URLSearchParams({ match: match?.id ?? "" })}` });
  set(byId("season-report"), {
    href: `api/report?${new URLSearchParams(clubs.length === 1 ? { team: clubs[0] } : {})}`,
  });
  byId("season-report").hidden = all.length < 2;
});

for (const way of /** @type {const} */ (["undo", "redo"])) {
  byId(way).onclick = () =>
    update(isDraft() ? { drafts: session.drafts.slice(0, -1) } : { matchId: retrace(way) ?? session.matchId });
}
for (const [id, quarters] of Object.entries({ turn: 1, "swap-ends": 2 })) {
  byId(id).onclick = withMatch((match) =>
    commit([altered(match, { home_attacks: DIRECTIONS[(turnOf(match, "home", 1) + quarters) % 4] })]),
  );
}
// In one column, the list and the last choices are below the pitch.
for (const event of ["opened", "logged"]) {
  events.addEventListener(event, () => byId("pitch").scrollIntoView({ block: "nearest" }));
}
byId("period").append(...PERIODS.map((name, at) => new Option(name, String(at + 1))));
byId("period").onchange = () => update({ period: Number(control("period").value) });
byId("match").onchange = () => update({ matchId: control("match").value, period: 1, openId: undefined, drafts: [] });
byId("new-match").onclick = byId("first-match").onclick = () => openMatchForm();
byId("edit-match").onclick = () => openMatchForm(currentMatch());
byId("to-minute").onclick = () => control("minute").select();
byId("file-name").textContent = file.name;
document.title = `${file.name} · Goalmouth`;
await sync();
