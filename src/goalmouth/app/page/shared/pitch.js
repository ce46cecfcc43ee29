// The pitch. Whatever its size and however it is turned, the attacked goal is at x = 105, y = 34.

import { byId, clamp, set, svg } from "./dom.js";

const BEHIND_GOAL = 3.5;
const MARGIN = 3;

export const pitch = /** @type {SVGSVGElement} */ (document.querySelector("svg#pitch"));
const turned = /** @type {SVGGElement} */ (document.querySelector("g#turned"));
const size = { length: 105, width: 68, turn: 0 };

export const GOAL = { x: 105, y: 34 };
export const POSTS = [3.66, -3.66].map((aside) => ({ x: GOAL.x, y: GOAL.y + aside }));
const BOX = { x: 83, y: 14 };

export const toSvg = (/** @type {Place} */ { x, y }) => [GOAL.y - y, GOAL.x - x];
/** @type {(one: Place, other: Place) => number} */
export const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
export const metresPerPixel = () => 1 / (pitch.getScreenCTM()?.a || 1);

/** A place on a touchline, some share of the way from the attacked goal to the other. */
export const touchline = (/** @type {number} */ share) => ({
  x: GOAL.x - share * size.length,
  y: GOAL.y + size.width / 2,
});

/** The same spot, as the other team has it. */
export const opposite = (/** @type {Place} */ { x, y }) => ({ x: 2 * GOAL.x - size.length - x, y: 2 * GOAL.y - y });

/** Draw the markings. With no quarter turns clockwise, the attacked goal is at the top. */
export function layOut(length = 105, width = 68, turn = 0) {
  Object.assign(size, { length, width, turn });
  const end = (/** @type {number} */ angle) =>
    svg(
      "g",
      { transform: `rotate(${angle} 0 ${length / 2})` },
      svg("path", { d: "M-20.16 0v16.5h40.32V0M-9.16 0v5.5h18.32V0M-7.31 16.5a9.15 9.15 0 0 0 14.62 0" }),
      svg("circle", { cy: 11, r: 0.12 }),
      svg("path", { class: "net", d: "M-3.66 0v-1.8h7.32V0" }),
    );
  byId("markings").replaceChildren(
    svg("rect", { x: -width / 2, width, height: length }),
    svg("path", { d: `M${-width / 2} ${length / 2}h${width}` }),
    svg("circle", { cy: length / 2, r: 9.15 }),
    end(0),
    end(180),
  );
  set(turned, { transform: `rotate(${90 * turn})` });
}

/** Where a place is in the picture, once that is turned. */
export function upright(/** @type {Place} */ place) {
  return new DOMPoint(...toSvg(place)).matrixTransform(new DOMMatrix().rotate(90 * size.turn));
}

/** Show the penalty area and all these places, with the goal in the middle. */
export function fitView(/** @type {Place[]} */ places) {
  fitClosely(
    [BOX, ...places].flatMap(({ x, y }) => [
      { x, y },
      { x, y: 2 * GOAL.y - y },
    ]),
    MARGIN,
  );
}

/** Show the goal and these places, and some metres more. */
export function fitClosely(/** @type {Place[]} */ places, /** @type {number} */ margin) {
  const [xs, ys] = [places.map(({ x }) => x), [...POSTS, ...places].map(({ y }) => y)];
  const one = upright({ x: GOAL.x + BEHIND_GOAL, y: Math.max(...ys) + margin });
  const other = upright({ x: Math.min(GOAL.x, ...xs) - margin, y: Math.min(...ys) - margin });
  const corner = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  set(pitch, { viewBox: [...corner, Math.abs(one.x - other.x), Math.abs(one.y - other.y)].join(" ") });
}

export function placeAt(/** @type {Pointer} */ { clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(turned.getScreenCTM()?.inverse());
  return { x: GOAL.x - point.y, y: GOAL.y - point.x };
}

/** The nearest place that is on the pitch and in view. */
export function clampToView(/** @type {Place} */ { x, y }) {
  const { left, right, top, bottom } = pitch.getBoundingClientRect();
  const one = placeAt({ clientX: left + 10, clientY: bottom - 10 });
  const other = placeAt({ clientX: right - 10, clientY: top + 10 });
  const far = touchline(1);
  return {
    x: clamp(clamp(x, Math.min(one.x, other.x), Math.max(one.x, other.x)), far.x, GOAL.x),
    y: clamp(clamp(y, Math.min(one.y, other.y), Math.max(one.y, other.y)), 2 * GOAL.y - far.y, far.y),
  };
}

/**
 * Where an arrow key moves a place to, as it looks on the screen. Null for any other key.
 * @type {(place: Place, key: string, metres: number) => Place | null}
 */
export const nudged = ({ x, y }, key, metres) => {
  const way = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"].indexOf(key);
  const angle = ((way - size.turn) * Math.PI) / 2;
  return way < 0 ? null : clampToView({ x: x + metres * Math.cos(angle), y: y - metres * Math.sin(angle) });
};

/** @type {<P extends Place>(places: P[], pointer: Pointer, pixels: number) => P | undefined} */
export const nearestTo = (places, pointer, pixels) => {
  const at = placeAt(pointer);
  const reach = pixels * metresPerPixel();
  return places.filter((each) => distance(each, at) < reach).sort((a, b) => distance(a, at) - distance(b, at))[0];
};

/** A shot on a map, with an area that grows with its xG. @type {(place: Place, xg: number, classes: string, tip: string) => SVGElement} */
export const shotMark = (place, xg, classes, tip) => {
  const [cx, cy] = toSvg(place);
  return svg("circle", { cx, cy, r: Math.max(1.7 * Math.sqrt(xg), 0.3), class: classes }, svg("title", {}, tip));
};

layOut();
