// The pitch between shots: the match so far, with the end that each team shoots at.

import { byId, joined, svg } from "../shared/dom.js";
import { fitView, GOAL, layOut, metresPerPixel, opposite, shotMark, touchline, upright } from "../shared/pitch.js";
import { eventsOf, isGoal, loggedSides, pitchOf, sideOf, turnOf } from "./matches.js";
import { sceneOf } from "./scene.js";
import { xgOf } from "./store.js";

/** Turn the pitch so that a side attacks its goal. @type {(match: Match, side: Side, period: number) => void} */
export const faceGoal = (match, side, period) => {
  const [length, width] = pitchOf(match.pitch).metres;
  layOut(length, width, turnOf(match, side, period));
};

/** The side that would shoot from a place on the map, and the place as they have it. @type {(match: Match, place: Place) => [Side, Place]} */
export const shotFrom = (match, place) => {
  const [first, second] = loggedSides(match);
  return second && place.x < touchline(0.5).x ? [second, opposite(place)] : [first, place];
};

/** @type {(match: Match, period: number) => void} */
export const showMap = (match, period) => {
  const sides = loggedSides(match);
  faceGoal(match, sides[0], period);
  fitView([touchline(sides.length / 2)]);
  /** @type {(side: Side, place: Place) => Place} */
  const onMap = (side, place) => (side === sides[0] ? place : opposite(place));
  const marks = eventsOf(match)
    .filter(({ entry }) => entry === "shot")
    .map((shot) => {
      const [side, xg] = [sideOf(match, shot), xgOf(shot.id)];
      const tip = joined(shot.player ?? shot.team, xg !== undefined && `${xg.toFixed(2)} xG`);
      // The whole pitch is a smaller picture than the penalty area, so its marks are drawn larger.
      const size = sides.length * ((xg ?? 0) + 0.04);
      return shotMark(onMap(side, sceneOf(shot)), size, `${side} ${isGoal(shot) ? "goal" : ""}`, tip);
    });
  byId("marks").replaceChildren(...marks);
  const ends = sides.map((side) => {
    const turn = turnOf(match, side, period);
    const beside = { x: touchline(0.25).x, y: touchline(0).y - 5 };
    const spot =
      turn % 2 ? { ...beside, y: GOAL.y + (beside.y - GOAL.y) * (2 - turn) } : { x: touchline(0.37).x, y: GOAL.y };
    const { x, y } = upright(onMap(side, spot));
    const [name, arrow] = [match[side].replace(/^(.{17}).{2,}$/u, "$1…"), "↑→↓←"[turn]];
    const text = turn === 3 ? `${arrow} ${name}` : `${name} ${arrow}`;
    return svg("text", { x, y, class: side, "font-size": Math.min(15 * metresPerPixel(), 4.4) }, text);
  });
  byId("ends").replaceChildren(...ends);
};
