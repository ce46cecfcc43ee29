// What this tab is looking at: a match, a period, and perhaps one shot.

import { added, altered, commit, newId, removed } from "./history.js";
import { eventsOf, matches, otherSide, sideOf } from "./matches.js";
import { file, store } from "./store.js";

const KEY = `goalmouth/${file.key}/session`;

/**
 * `drafts` holds each stage of a shot that is not yet complete, so that Undo can go back through them.
 * A draft's player is "" once the user has said that they don't know.
 * @type {{matchId?: string, period: number, openId?: string, lastId?: string, drafts: Entry[]}}
 */
export const session = JSON.parse(sessionStorage.getItem(KEY) ?? '{"period": 1, "drafts": []}');
export const events = new EventTarget();

export const currentMatch = () =>
  /** @type {Match | undefined} */ (store.entries.get(session.matchId ?? "")) ?? matches().at(0);
/** A draft outlives its match, so that it is still there if the match is put back. */
export const isDraft = () => session.drafts.some(({ match_id }) => match_id === currentMatch()?.id);

/** The shot or own goal that is being logged or edited. */
export function openEvent() {
  const event = isDraft() ? session.drafts.at(-1) : store.entries.get(session.openId ?? "");
  return event?.match_id === currentMatch()?.id ? event : undefined;
}

/** @param {Partial<typeof session>} changes */
export function update(changes) {
  Object.assign(session, changes);
  sessionStorage.setItem(KEY, JSON.stringify(session));
  events.dispatchEvent(new Event("change"));
}

/** Draw after every change, if there is a match. @param {(match: Match, event?: Entry) => void} draw */
export function onChange(draw) {
  events.addEventListener("change", () => {
    const match = currentMatch();
    if (match) draw(match, openEvent());
  });
}

/** A listener that runs only when there is a match. @type {<A extends unknown[]>(act: (match: Match, ...rest: A) => void) => (...rest: A) => void} */
export const withMatch =
  (act) =>
  (...rest) => {
    const match = currentMatch();
    if (match) act(match, ...rest);
  };

/** The first thing that a draft still needs. */
export function nextStep(/** @type {Entry} */ event) {
  /** @type {("player" | "body_part" | "outcome")[]} */
  const needed = ["player"];
  if (event.entry === "shot" && event.situation !== "penalty") needed.push("body_part");
  if (event.entry === "shot") needed.push("outcome");
  return needed.find((name) => event[name] === undefined);
}

/** The keeper who last faced a side in this match. @type {(match: Match, side: Side) => string | undefined} */
const keeperFacing = (match, side) =>
  eventsOf(match).findLast((each) => each.keeper && sideOf(match, each) === side)?.keeper;

/** @type {(match: Match, side: Side, cells: Partial<Entry>) => void} */
export const begin = (match, side, cells) => {
  const keeper = cells.entry === "own_goal" ? undefined : keeperFacing(match, side);
  const known = { match_id: match.id, team: match[side], period: session.period, keeper };
  update({ matchId: match.id, openId: undefined, drafts: [{ id: newId("s"), entry: "shot", ...known, ...cells }] });
};

/** Change the open event. A draft is saved as soon as it has all that it needs. */
export function edit(/** @type {Partial<Entry>} */ cells) {
  const event = openEvent();
  if (!event) return;
  const next = { ...event, ...cells };
  if (!isDraft()) commit([altered(event, { ...cells, player: next.player || undefined })]);
  else if (nextStep(next)) update({ drafts: [...session.drafts, next] });
  else {
    commit([added({ ...next, player: next.player || undefined })]);
    update({ drafts: [], lastId: next.id });
    events.dispatchEvent(new Event("logged"));
  }
}

export const giveToOtherTeam = withMatch((match) => {
  const event = openEvent();
  if (!event) return;
  const side = otherSide(sideOf(match, event));
  const keeper = event.entry === "shot" ? keeperFacing(match, side) : undefined;
  edit({ team: match[side], player: undefined, assist_player: undefined, keeper });
});

export function open(/** @type {Entry} */ event) {
  update({ openId: event.id, lastId: event.id, period: event.period ?? session.period });
  events.dispatchEvent(new Event("opened"));
}

export const close = () => update({ drafts: [], openId: undefined });

export function discard() {
  const event = openEvent();
  if (event && !isDraft()) commit([removed(event)]);
  close();
}

store.addEventListener("change", () => update({}));
