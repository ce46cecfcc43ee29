// The choices about the open shot: who, with what and how it ended, and the optional details.

import { byId, control, html, onChoice, set, showChoice } from "../shared/dom.js";
import { minuteLabel, typedTime } from "./clock.js";
import { added, commit, newId } from "./history.js";
import { loggedSides, otherSide, sideOf, squadOf } from "./matches.js";
import { PENALTY } from "./scene.js";
import {
  begin,
  close,
  discard,
  edit,
  giveToOtherTeam,
  isDraft,
  nextStep,
  onChange,
  openEvent,
  session,
  withMatch,
} from "./session.js";
import { parsePlayer } from "./squad-form.js";
import { freeze } from "./video.js";

const DETAILS = /** @type {const} */ (["situation", "assist", "assist_player", "keeper"]);
// X changes the team.
const LETTERS = "abcdefghijklmnopqrstuvwyz";
let drawn = "";

/** Shirts 1 to 9 have their own number for a key, and other players a letter of their name if one is free. */
function keysFor(/** @type {Entry[]} */ squad) {
  const free = new Set(`123456789${LETTERS}`);
  const take = (/** @type {string[]} */ wishes) => wishes.find((key) => free.delete(key));
  return squad
    .map(({ shirt }) => take([String(shirt)]))
    .map((key, at) => {
      const name = squad[at].player?.toLowerCase() ?? "";
      const initials = name.split(" ").map((word) => word[0]);
      return key ?? take([...initials, ...name, ...LETTERS].filter((letter) => LETTERS.includes(letter)));
    });
}

/** The squad, and anyone the shot names who has since left it. @type {(team?: string, named?: string) => Entry[]} */
const playersOf = (team, named) => {
  const squad = squadOf(team);
  const listed = !named || squad.some(({ player }) => player === named);
  return listed ? squad : [...squad, { id: "", entry: "player", player: named }];
};

/** @type {(match: Match, event: Entry) => void} */
const showPlayerChoices = (match, event) => {
  const squad = playersOf(event.team, event.player);
  const options = {
    assist_player: playersOf(event.team, event.assist_player),
    keeper: playersOf(match[otherSide(sideOf(match, event))], event.keeper),
  };
  const state = JSON.stringify([squad, options]);
  if (state === drawn) return;
  drawn = state;
  const keys = keysFor(squad);
  const buttons = squad.map(({ shirt, player = "" }, at) => {
    const number = shirt === undefined || player === String(shirt) ? "" : html("i", {}, String(shirt));
    const button = html("button", { value: player, title: player }, number, html("span", {}, player));
    return keys[at] ? set(button, { "data-key": keys[at] }) : button;
  });
  byId("squad").replaceChildren(...buttons, html("button", { value: "", "data-key": 0 }, html("span", {}, "Unknown")));
  for (const [id, players] of Object.entries(options)) {
    byId(id).replaceChildren(new Option("–", ""), ...players.map(({ player }) => new Option(player, player)));
  }
};

onChange((match, event) => {
  const step = event && isDraft() ? nextStep(event) : undefined;
  const kind = event?.situation === "penalty" ? "penalty" : event?.entry;
  Object.assign(document.body.dataset, { open: kind ?? "", step: step ?? "", side: event ? sideOf(match, event) : "" });
  // While a player is being chosen, the letters are theirs.
  byId("squad").classList.toggle("keys-off", step !== "player");
  for (const id of ["body_part", "outcome", "marking", "zoom", "to-minute"])
    byId(id).classList.toggle("keys-off", step === "player");
  if (!event) return;
  showPlayerChoices(match, event);
  showChoice("squad", event.player ?? (isDraft() ? null : ""));
  showChoice("body_part", event.body_part);
  showChoice("outcome", event.outcome);
  for (const name of DETAILS) control(name).value = event[name] ?? "";
  if (document.activeElement !== control("minute")) control("minute").value = minuteLabel(match, event);
  byId("shot-kind").textContent = { own_goal: "Own goal by", penalty: "Penalty for" }[String(kind)] ?? "Shot by";
  byId("shot-team").textContent = match[sideOf(match, event)];
  byId("other-team").hidden = event.entry === "shot" && loggedSides(match).length < 2;
  byId("done").hidden = isDraft();
  byId("discard").textContent = isDraft() ? "Cancel" : "Delete";
});

onChoice("squad", (player) => edit({ player }));
onChoice("body_part", (body_part) => edit({ body_part }));
onChoice("outcome", (outcome) => edit({ outcome }));
for (const name of DETAILS) {
  control(name).onchange = () => edit({ [name]: control(name).value || undefined });
}
control("minute").oninput = () => control("minute").setCustomValidity("");
control("minute").onchange = withMatch((match) => {
  const time = typedTime(match, control("minute").value, session.period);
  control("minute").setCustomValidity(time ? "" : "Write the minute like 67 or 45+2.");
  if (time) edit(time);
  else control("minute").reportValidity();
});
control("minute").addEventListener(
  "keydown",
  ({ key }) => ["Enter", "Escape"].includes(key) && control("minute").blur(),
);
byId("new-player").onsubmit = (submit) => {
  submit.preventDefault();
  const [cells, team] = [parsePlayer(control("new-name").value), openEvent()?.team];
  if (!cells.player) return;
  const known = squadOf(team).find(({ player }) => player?.toLowerCase() === cells.player?.toLowerCase());
  if (!known) commit([added({ id: newId("p"), entry: "player", team, ...cells })]);
  control("new-name").value = "";
  control("new-name").blur();
  edit({ player: (known ?? cells).player });
};
byId("penalty").onclick = withMatch((match) => begin(match, loggedSides(match)[0], { ...PENALTY, ...freeze(match) }));
byId("own-goal").onclick = withMatch((match) =>
  begin(match, otherSide(loggedSides(match)[0]), { entry: "own_goal", ...freeze(match) }),
);
byId("other-team").onclick = () => giveToOtherTeam();
byId("done").onclick = close;
byId("discard").onclick = discard;
