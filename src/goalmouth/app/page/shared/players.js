// The players on the pitch: drawing them, and moving them by mouse, touch or keyboard.
// Together they are one stop for the Tab key, so that the chosen one stays chosen on the way to Remove.

import { byId, clamp, set, svg } from "./dom.js";
import { clampToView, metresPerPixel, nearestTo, nudged, POSTS, pitch, placeAt, toSvg } from "./pitch.js";

const NAMES = { shooter: "Shooter", keeper: "Keeper", defender: "Defender", teammate: "Team-mate" };

/** @type {Map<Player, SVGElement>} */
const circles = new Map();
/** @type {Scene | null} */
let scene = null;
/** Null when the shot is read-only. @type {SceneEditor | null} */
let editor = null;
/** Who is held, and how far they are from the pointer. @type {Place & {player: Player} | null} */
let drag = null;

/** @type {(shown: Scene | null, listener: SceneEditor | null) => void} */
export const showPlayers = (shown, listener) => {
  [scene, editor, drag] = [shown, listener, null];
  circles.clear();
  for (const player of scene ? [...scene.players, scene] : []) {
    const role = player.role ?? "shooter";
    const element = svg("circle", { class: role, role: "img" }, svg("title", {}, NAMES[role]));
    if (editor) {
      set(element, { tabindex: player === scene ? 0 : -1, role: "button" });
      element.addEventListener("focus", () => select(player));
      element.addEventListener("keydown", (event) => onKeyDown(player, event));
    }
    circles.set(player, element);
  }
  byId("players").replaceChildren(...circles.values());
  editor?.selected(null);
  draw();
};

export const focusOn = (/** @type {Player} */ player) => circles.get(player)?.focus({ preventScroll: true });

function select(/** @type {Player} */ selected) {
  for (const [player, element] of circles) {
    set(element, { tabindex: player === selected ? 0 : -1 }).classList.toggle("selected", player === selected);
  }
  editor?.selected(selected === scene ? null : selected);
}

export function draw() {
  const r = clamp(0.6, 6.5 * metresPerPixel(), 9 * metresPerPixel());
  for (const [player, element] of circles) {
    const [cx, cy] = toSvg(player);
    const place = `${cy.toFixed(1)} m from the goal line, ${Math.abs(cx).toFixed(1)} m ${cx < 0 ? "left" : "right"}`;
    set(element, { cx, cy, r: player === scene ? 1.15 * r : r, "aria-label": `${element.textContent}, ${place}` });
  }
  set(byId("cone"), { points: scene ? [scene, ...POSTS].map(toSvg).join(" ") : "" });
}

/** @type {(player: Player, place: Place) => void} */
const move = (player, place) => {
  Object.assign(player, place);
  draw();
  editor?.moved();
};

/** @type {(player: Player, event: KeyboardEvent) => void} */
const onKeyDown = (player, event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const place = nudged(player, event.key, event.shiftKey ? 2 : 0.25);
  const everyone = [...circles.keys()];
  if (place) {
    move(player, place);
    editor?.dropped?.();
  } else if (event.key === "Enter") {
    focusOn(everyone[(everyone.indexOf(player) + (event.shiftKey ? everyone.length - 1 : 1)) % everyone.length]);
  } else if (["Delete", "Backspace"].includes(event.key)) editor?.remove();
  else return;
  event.preventDefault();
};

export const playerAt = (/** @type {Pointer} */ pointer) =>
  editor && nearestTo([...circles.keys()].reverse(), pointer, editor.reach);

pitch.addEventListener("pointerdown", (event) => {
  const player = event.button === 0 && event.isPrimary && playerAt(event);
  if (!player) return;
  event.preventDefault();
  const at = placeAt(event);
  drag = { player, x: player.x - at.x, y: player.y - at.y };
  pitch.setPointerCapture(event.pointerId);
  select(player);
  if (editor?.pressFocuses) focusOn(player);
});
pitch.addEventListener("pointermove", (event) => {
  pitch.classList.toggle("draggable", Boolean(drag || playerAt(event)));
  if (!drag || !event.isPrimary) return;
  const at = placeAt(event);
  move(drag.player, clampToView({ x: at.x + drag.x, y: at.y + drag.y }));
});
pitch.addEventListener("lostpointercapture", () => {
  if (drag) editor?.dropped?.();
  drag = null;
});
// A finger on a player drags them, and anywhere else it scrolls the page.
pitch.addEventListener("touchstart", (event) => drag && event.preventDefault(), { passive: false });
new ResizeObserver(draw).observe(pitch);
