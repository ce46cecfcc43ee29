// What the entries say about matches, teams and players.

import { store } from "./store.js";

const YARD = 0.9144;
export const SIDES = /** @type {const} */ (["home", "away"]);
export const DIRECTIONS = ["up", "right", "down", "left"];

const ofKind = (/** @type {string[]} */ ...kinds) =>
  [...store.entries.values()].filter(({ entry }) => kinds.includes(entry));

const spelling = (name = "") => {
  const letters = name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "");
  return /\D/.test(letters) ? letters : name;
};
/** As the reader has it, names that differ only in case, accents or punctuation are one team's. */
export const sameTeam = (one = "", other = "") => one === other || spelling(one) === spelling(other);

/** The latest first. */
export const matches = () =>
  /** @type {Match[]} */ (ofKind("match")).reverse().sort((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));

export const teams = () => [...new Set(matches().flatMap(({ home, away }) => [home, away]))];

/** The teams that play in every match. In one club's file, that is the club. */
export const everPresent = () =>
  teams().filter((team) => matches().every((match) => SIDES.some((side) => sameTeam(match[side], team))));

/** @type {(match: Match, ...kinds: string[]) => Entry[]} */
export const inMatch = (match, ...kinds) => ofKind(...kinds).filter(({ match_id }) => match_id === match.id);

const order = (/** @type {Entry} */ { period = 9, minute = 999, second = 0 }) => period * 1e5 + minute * 60 + second;
/** Shots and own goals, in order of time. */
export const eventsOf = (/** @type {Match} */ match) =>
  inMatch(match, "shot", "own_goal").sort((a, b) => order(a) - order(b));

export const squadOf = (/** @type {string | undefined} */ team) =>
  ofKind("player")
    .filter((each) => each.player && sameTeam(each.team, team))
    .sort((a, b) => (a.shirt ?? 1000) - (b.shirt ?? 1000));

/** @type {(match: Match, event: Entry) => Side} */
export const sideOf = (match, event) => (sameTeam(event.team, match.home) ? "home" : "away");
export const otherSide = (/** @type {Side} */ side) => (side === "home" ? "away" : "home");
/** The side that a shot or own goal counts for. @type {(match: Match, event: Entry) => Side} */
export const credited = (match, event) =>
  event.entry === "own_goal" ? otherSide(sideOf(match, event)) : sideOf(match, event);
export const isGoal = (/** @type {Entry} */ event) => event.entry === "own_goal" || event.outcome === "goal";
export const loggedSides = (/** @type {Match} */ { logged = "both" }) => (logged === "both" ? [...SIDES] : [logged]);

export function pitchOf(/** @type {string | undefined} */ text) {
  const [length, width] = (text ?? "105x68").split("x").map(Number.parseFloat);
  const yards = Boolean(text?.endsWith("yd"));
  return { length, width, yards, metres: [length, width].map((each) => each * (yards ? YARD : 1)) };
}

/** The quarter turns from "up" of the way that a side attacks. @type {(match: Match, side: Side, period: number) => number} */
export const turnOf = (match, side, period) =>
  (DIRECTIONS.indexOf(match.home_attacks ?? "right") + (side === "away" ? 2 : 0) + (period % 2 ? 0 : 2)) % 4;
