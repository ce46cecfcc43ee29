// The players on the pitch: drawing them, and moving them by mouse, touch or keyboard.

import { byId, set, svg } from "./dom.js";
import { inView, metresPerPixel, onScreen, pitch, placeAt, POSTS, within } from "./pitch.js";

const NAMES = { shooter: "Shooter", keeper: "Keeper", defender: "Defender", teammate: "Team-mate" };
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };

const drawn = new Map();
let scene = null;
// Told of each choice, move and removal. Null while nobody can be moved.
let editor = null;
let grip = null;

export function layOut(shown, listener) {
  [scene, editor, grip] = [shown, listener, null];
  drawn.clear();
  for (const piece of scene ? [...scene.players, scene] : []) {
    const role = piece.role ?? "shooter";
    const element = svg("circle", { class: role, role: "img" }, svg("title", {}, NAMES[role]));
    if (editor) {
      set(element, { tabindex: 0, role: "button" });
      element.addEventListener("focus", () => choose(piece));
      element.addEventListener("keydown", (event) => press(piece, event));
    }
    drawn.set(piece, element);
  }
  byId("pieces").replaceChildren(...drawn.values());
  pitch.classList.toggle("editable", Boolean(editor));
  draw();
}

export const focusOn = (piece) => drawn.get(piece).focus({ preventScroll: true });

function choose(chosen) {
  for (const [piece, element] of drawn) element.classList.toggle("chosen", piece === chosen);
  editor.chosen(chosen);
}

export function draw() {
  if (!scene) return;
  const r = Math.max(0.6, 6.5 * metresPerPixel());
  for (const [piece, element] of drawn) {
    const [cx, cy] = onScreen(piece);
    const place = `${cy.toFixed(1)} m from the goal line, ${cx.toFixed(1)} m from the left`;
    set(element, { cx, cy, r: piece === scene ? 1.15 * r : r, "aria-label": `${element.textContent}, ${place}` });
  }
  set(byId("cone"), { points: [scene, ...POSTS].map(onScreen).join(" ") });
}

function move(piece, place) {
  Object.assign(piece, inView(place));
  draw();
  editor.moved();
}

function press(piece, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in ARROWS) {
    const [along, across] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 2 : 0.25));
    move(piece, { x: piece.x + along, y: piece.y + across });
  } else if (["Delete", "Backspace"].includes(event.key)) editor.remove();
  else return;
  event.preventDefault();
}

const pieceAt = (pointer) => editor && within([...drawn.keys()].reverse(), pointer);

pitch.addEventListener("pointerdown", (event) => {
  const piece = event.button === 0 && event.isPrimary && pieceAt(event);
  if (!piece) return;
  event.preventDefault();
  const at = placeAt(event);
  grip = { piece, x: piece.x - at.x, y: piece.y - at.y };
  pitch.setPointerCapture(event.pointerId);
  focusOn(piece);
});
pitch.addEventListener("pointermove", (event) => {
  pitch.classList.toggle("reaching", Boolean(grip || pieceAt(event)));
  if (!grip || !event.isPrimary) return;
  const at = placeAt(event);
  move(grip.piece, { x: at.x + grip.x, y: at.y + grip.y });
});
pitch.addEventListener("lostpointercapture", () => (grip = null));
// A finger on a player drags them, and anywhere else it scrolls the page.
pitch.addEventListener("touchstart", (event) => grip && event.preventDefault(), { passive: false });
new ResizeObserver(draw).observe(pitch.parentElement);
