// The way between a shot's cells, which are centimetres from the goal, and the scene that the pitch shows.

import { GOAL } from "../shared/pitch.js";

export const PENALTY = { situation: "penalty", out_cm: 1100, left_cm: 0 };

const placeOf = (/** @type {number[]} */ [out, left]) => ({ x: GOAL.x - out / 100, y: GOAL.y + left / 100 });
// Nobody places a player more finely than this.
const centimetres = (/** @type {number} */ metres) => 10 * Math.round(10 * metres) || 0;
const pairOf = (/** @type {Place} */ { x, y }) => [centimetres(GOAL.x - x), centimetres(y - GOAL.y)];

/** @type {(shot: Entry) => Scene} */
export const sceneOf = (shot) => {
  if (shot.situation === "penalty") return { ...placeOf([PENALTY.out_cm, PENALTY.left_cm]), players: [] };
  const keepers = shot.keeper_out_cm === undefined ? [] : [[shot.keeper_out_cm, shot.keeper_left_cm ?? 0]];
  /** @type {(pairs: number[][] | undefined, role: Role) => Player[]} */
  const as = (pairs, role) => (pairs ?? []).map((pair) => ({ ...placeOf(pair), role }));
  return {
    ...placeOf([shot.out_cm ?? 0, shot.left_cm ?? 0]),
    players: [...as(shot.defenders, "defender"), ...as(shot.teammates, "teammate"), ...as(keepers, "keeper")],
  };
};

/** No defenders means an unknown defence, unless the shot says that nobody was in the way. @type {(scene: Scene, shot?: Entry) => Partial<Entry>} */
export const cellsOf = (scene, shot) => {
  const [[keeper], defenders, teammates] = ["keeper", "defender", "teammate"].map((wanted) =>
    scene.players.filter(({ role }) => role === wanted).map(pairOf),
  );
  const [out_cm, left_cm] = pairOf(scene);
  return {
    out_cm,
    left_cm,
    keeper_out_cm: keeper?.[0],
    keeper_left_cm: keeper?.[1],
    defenders: defenders.length || shot?.defenders?.length === 0 ? defenders : undefined,
    teammates: teammates.length ? teammates : undefined,
  };
};
