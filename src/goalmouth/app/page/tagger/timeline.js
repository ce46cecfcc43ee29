// Each team's xG, adding up through the match.

import { byId, set, svg } from "../shared/dom.js";
import { periodStarts } from "./clock.js";
import { credited, isGoal, loggedSides } from "./matches.js";
import { xgOf } from "./store.js";

const [HEIGHT, TOP, FOOT, LEFT] = [96, 8, 18, 26];

/** @type {(match: Match, events: Entry[]) => void} */
export const showTimeline = (match, events) => {
  const timed = events.filter(({ minute }) => minute !== undefined);
  const starts = periodStarts(match);
  const clock = (/** @type {Entry} */ { minute = 0, second = 0 }) => minute + second / 60;
  const periodOf = (/** @type {Entry} */ event) => event.period ?? (clock(event) > starts[1] ? 2 : 1);
  // The clock goes back after stoppage time, so each period is given the room that it took.
  const offsets = [0];
  for (const period of timed.some((event) => periodOf(event) > 2) ? [1, 2, 3, 4] : [1, 2]) {
    const end = Math.max(starts[period], ...timed.filter((event) => periodOf(event) === period).map(clock));
    offsets.push(offsets[period - 1] + end - starts[period - 1]);
  }
  const elapsed = (/** @type {Entry} */ event) =>
    Math.max(offsets[periodOf(event) - 1] + clock(event) - starts[periodOf(event) - 1], 0);
  const lines = loggedSides(match).map((side) => {
    let total = 0;
    const own = timed.filter((event) => credited(match, event) === side).sort((a, b) => elapsed(a) - elapsed(b));
    const points = own.map((event) => {
      total += xgOf(event.id) ?? 0;
      return { at: elapsed(event), total, goal: isGoal(event) };
    });
    return { side, points, total };
  });
  const [width, most] = [byId("timeline").clientWidth, Math.ceil(Math.max(1, ...lines.map(({ total }) => total)))];
  const x = (/** @type {number} */ minutes) => LEFT + ((width - LEFT - 14) * minutes) / Math.max(...offsets);
  const y = (/** @type {number} */ xg) => HEIGHT - FOOT - ((HEIGHT - FOOT - TOP) * xg) / most;
  set(byId("timeline"), { height: HEIGHT }).replaceChildren(
    ...offsets.flatMap((offset, at) => [
      svg("path", { class: "grid", d: `M${x(offset)} ${y(0)}V${TOP}` }),
      svg("text", { x: x(offset), y: HEIGHT - 3 }, `${starts[at]}′`),
    ]),
    ...[0, most].map((xg) => svg("text", { x: 10, y: y(xg) + 4 }, String(xg))),
    ...lines.flatMap(({ side, points }) => {
      const steps = points.map(({ at, total }) => `H${x(at)}V${y(total)}`).join("");
      const goals = points.filter(({ goal }) => goal);
      return [
        svg("path", { class: side, d: `M${x(0)} ${y(0)}${steps}H${x(Math.max(...offsets))}` }),
        ...goals.map(({ at, total }) => svg("circle", { class: side, cx: x(at), cy: y(total), r: 4 })),
      ];
    }),
  );
  const untimed = events.length - timed.length;
  byId("untimed").textContent = untimed ? `The timeline leaves out ${untimed} with no minute.` : "";
};
