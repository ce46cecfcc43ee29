// Where a new player first stands.

import { distance, GOAL } from "./pitch.js";

const ELBOW_ROOM = 1.5;

/**
 * A keeper starts just off the line, a defender inside the cone of the shot, and a team-mate beside it.
 * @type {(scene: Scene, role: Role) => Place}
 */
export const freeSpot = (scene, role) => {
  // A share of the way from the ball to a point on the goal line.
  const along = (/** @type {number} */ share, aside = 0) => ({
    x: scene.x + (GOAL.x - scene.x) * share,
    y: scene.y + (GOAL.y + aside - scene.y) * share,
  });
  if (role === "keeper") return along(1 - Math.min(1.5 / distance(scene, GOAL), 0.5));
  const asides = role === "defender" ? [0, 2.4, -2.4] : [14, -14, 20, -20];
  const spots = asides.flatMap((aside) => [0.4, 0.55, 0.25, 0.7, 0.85].map((share) => along(share, aside)));
  const room = (/** @type {Place} */ spot) =>
    Math.min(ELBOW_ROOM, ...[scene, ...scene.players].map((each) => distance(each, spot)));
  return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
};
