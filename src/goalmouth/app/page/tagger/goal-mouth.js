// Where the ball went, in the goal as the shooter sees it.

import { byId, clamp, set } from "../shared/dom.js";
import { edit, onChange, openEvent } from "./session.js";

const goal = /** @type {SVGSVGElement} */ (document.querySelector("svg#goal"));
const STEP_CM = 40;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {(left: number, up: number) => void} */
const place = (left, up) =>
  edit({ goal_left_cm: Math.round(clamp(left, -540, 540)), goal_up_cm: Math.round(clamp(up, 0, 340)) });

onChange((_, shot) => {
  const placed = shot?.goal_up_cm !== undefined;
  set(byId("ball"), { cx: -(shot?.goal_left_cm ?? 0), cy: -(shot?.goal_up_cm ?? 0), r: placed ? 22 : 0 });
  byId("clear-goal").hidden = !placed;
});

goal.onclick = ({ clientX, clientY }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(goal.getScreenCTM()?.inverse());
  place(-x, -y);
};
goal.onkeydown = (event) => {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [[left, up], shot] = [ARROWS[event.key], openEvent()];
  place((shot?.goal_left_cm ?? 0) + STEP_CM * left, (shot?.goal_up_cm ?? 120) + STEP_CM * up);
};
byId("clear-goal").onclick = () => edit({ goal_left_cm: undefined, goal_up_cm: undefined });
