// Setting up a match, and changing it later.

import { byId, control } from "../shared/dom.js";
import { retimed } from "./clock.js";
import { added, altered, commit, newId, removed } from "./history.js";
import {
  eventsOf,
  everPresent,
  inMatch,
  matches,
  otherSide,
  pitchOf,
  SIDES,
  sameTeam,
  sideOf,
  squadOf,
  teams,
} from "./matches.js";
import { update, withMatch } from "./session.js";
import { editSquad, newPlayers, sharedName, tidy } from "./squad-form.js";
import { store } from "./store.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("match-dialog"));
const TEXTS = /** @type {const} */ (["home", "away", "date", "competition", "gender", "logged"]);
const NUMBERS = /** @type {const} */ (["half_minutes", "home_score", "away_score"]);
const [MIN_WIDTH, MAX_LENGTH] = [41, 130];

/** The match as it was when the form opened. @type {Match | undefined} */
let editing;
/** Whose squad each side shows, and how to read its changes. @type {Partial<Record<Side, {ids: string, read: (team: string) => Change[]}>>} */
let squads = {};
let swapped = false;

/** A team that is already in the file keeps its spelling, unless this match is the only one it is in. */
function teamName(/** @type {Side} */ side) {
  const typed = tidy(control(side).value);
  const others = matches().filter(({ id }) => id !== editing?.id);
  return others.flatMap(({ home, away }) => [home, away]).find((team) => sameTeam(team, typed)) ?? typed;
}

function showTeam(/** @type {Side} */ side) {
  const [team, old] = [teamName(side), editing?.[swapped ? otherSide(side) : side]];
  const playsIn = (/** @type {Match} */ match) => SIDES.some((each) => sameTeam(match[each], old));
  // A new name for a team in its only match is a correction, so its squad goes with it.
  const corrected = old && matches().filter(playsIn).length === 1 && !teams().some((each) => sameTeam(each, team));
  const squad = squadOf(corrected ? old : team);
  const ids = squad.map(({ id }) => id).join();
  if (ids !== squads[side]?.ids) squads[side] = { ids, read: editSquad(side, squad) };
  byId(`only-${side}`).textContent = `Only those of ${team || `the ${side} team`}`;
}

/** A new match starts out like the last one. */
function defaults() {
  const [last] = matches();
  const today = new Date().toLocaleDateString("sv");
  if (!last) return { date: today, half_minutes: 45 };
  const club = everPresent().length === 1 ? everPresent()[0] : last[last.logged === "away" ? "away" : "home"];
  const { competition, gender, half_minutes, pitch } = last;
  const logged = (last.logged ?? "both") === "both" ? "both" : "home";
  return { date: today, home: club, competition, gender, half_minutes, pitch, logged };
}

/** @param {Match} [match] */
export function openMatchForm(match) {
  [editing, squads, swapped] = [match, {}, false];
  const values = /** @type {Partial<Match>} */ ({ logged: "both", half_minutes: 45, ...(match ?? defaults()) });
  for (const name of [...TEXTS, ...NUMBERS]) control(name).value = String(values[name] ?? "");
  const { length, width, yards } = pitchOf(values.pitch);
  [control("length").value, control("width").value, control("unit").value] = [
    `${length}`,
    `${width}`,
    yards ? "yd" : "",
  ];
  byId("teams").replaceChildren(...teams().map((team) => new Option(team)));
  for (const side of SIDES) {
    control(`${side}-players`).value = "";
    showTeam(side);
  }
  byId("match-heading").textContent = match ? "Match and squads" : "New match";
  byId("delete-match").hidden = !match;
  byId("match-error").textContent = "";
  dialog.showModal();
}

/** @type {(match: Match, squadChanges: Change[][]) => string | false} */
const problemWith = (match, squadChanges) => {
  const [length, width] = pitchOf(match.pitch).metres;
  const shared = squadChanges.map(sharedName).find(Boolean);
  if (!match.home || !match.away || sameTeam(match.home, match.away)) return "Give the teams different names.";
  if (!(MIN_WIDTH <= width && width < length && length <= MAX_LENGTH)) {
    return `The pitch must be at least ${MIN_WIDTH} m wide, longer than it is wide, and at most ${MAX_LENGTH} m long. The xG is for full-size goals.`;
  }
  if ((match.home_score === undefined) !== (match.away_score === undefined)) return "Give both scores, or neither.";
  return Boolean(shared) && `Two players of one team are called ${shared}. Add an initial, to tell them apart.`;
};

/** The shots that a match's new teams and clock, or a player's new name, change. @type {(match: Match, squadChanges: Change[]) => Change[]} */
const knockOns = (match, squadChanges) => {
  const renames = squadChanges.filter(({ before, after }) => before && after && before.player !== after.player);
  /** @type {(team?: string, name?: string) => string | undefined} */
  const renamed = (team, name) =>
    renames.find(({ before, after }) => before?.player === name && sameTeam(after?.team, team))?.after?.player ?? name;
  const kickOffs = inMatch(match, "kick_off");
  const events = [...store.entries.values()].filter(({ entry }) => entry === "shot" || entry === "own_goal");
  return events.map((event) => {
    const old = /** @type {Match} */ (store.entries.get(event.match_id ?? ""));
    const now = old.id === match.id ? match : old;
    // A team that is still in the match keeps its shots, and a renamed one goes by its place in the form.
    const placed = swapped ? otherSide(sideOf(old, event)) : sideOf(old, event);
    const kept = (/** @type {string | undefined} */ team) => SIDES.find((side) => sameTeam(now[side], team));
    const rival = kept(old[otherSide(sideOf(old, event))]);
    const side = kept(event.team) ?? (rival ? otherSide(rival) : placed);
    return altered(event, {
      ...(now.half_minutes !== old.half_minutes && retimed(match, kickOffs, event).after),
      team: now === match ? now[side] : event.team,
      player: renamed(now[side], event.player),
      assist_player: renamed(now[side], event.assist_player),
      keeper: renamed(now[otherSide(side)], event.keeper),
    });
  });
};

byId("match-form").onsubmit = (submit) => {
  const id = editing?.id ?? newId("m");
  const match = /** @type {Match} */ ({
    ...(editing ?? { id, entry: "match", match_id: id }),
    ...Object.fromEntries(TEXTS.map((name) => [name, tidy(control(name).value) || undefined])),
    ...Object.fromEntries(NUMBERS.map((name) => [name, control(name).value ? Number(control(name).value) : undefined])),
    ...Object.fromEntries(SIDES.map((side) => [side, teamName(side)])),
    pitch: `${Number(control("length").value)}x${Number(control("width").value)}${control("unit").value}`,
  });
  const squadChanges = SIDES.map((side) => [
    ...(squads[side]?.read(match[side]) ?? []),
    ...newPlayers(side, match[side]),
  ]);
  const problem = problemWith(match, squadChanges);
  byId("match-error").textContent = problem || "";
  if (problem) return submit.preventDefault();
  commit([
    editing ? altered(editing, match) : added(match),
    ...squadChanges.flat(),
    ...knockOns(match, squadChanges.flat()),
  ]);
  if (!editing) update({ matchId: id, period: 1, openId: undefined });
};

for (const side of SIDES) control(side).oninput = () => showTeam(side);
byId("swap-teams").onclick = () => {
  for (const [one, other] of [
    ["home", "away"],
    ["home-players", "away-players"],
    ["home_score", "away_score"],
  ]) {
    [control(one).value, control(other).value] = [control(other).value, control(one).value];
  }
  control("logged").value = { home: "away", away: "home" }[control("logged").value] ?? "both";
  const [home, away] = SIDES.map((side) => [...byId(`${side}-squad`).children]);
  byId("home-squad").append(...away);
  byId("away-squad").append(...home);
  [squads, swapped] = [{ home: squads.away, away: squads.home }, !swapped];
  SIDES.forEach(showTeam);
};
byId("cancel-match").onclick = () => dialog.close();
byId("delete-match").onclick = withMatch((match) => {
  commit([match, ...eventsOf(match), ...inMatch(match, "kick_off")].map(removed));
  dialog.close();
});
