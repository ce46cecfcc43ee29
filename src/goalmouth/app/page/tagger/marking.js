// Clicks on the pitch: the first places a shot, the next its keeper, and the rest the players in the way.
// From the keyboard, the arrows move a crosshair and Enter is the click.

import { byId, control, onChoice, set, showChoice } from "../shared/dom.js";
import {
  clampToView,
  fitClosely,
  fitView,
  GOAL,
  metresPerPixel,
  nudged,
  pitch,
  placeAt,
  toSvg,
  touchline,
} from "../shared/pitch.js";
import { freeSpot } from "../shared/placing.js";
import { draw, playerAt, showPlayers } from "../shared/players.js";
import { showXg } from "./live-xg.js";
import { faceGoal, shotFrom, showMap } from "./map.js";
import { otherSide, sideOf } from "./matches.js";
import { cellsOf, sceneOf } from "./scene.js";
import { begin, edit, onChange, openEvent, session, update, withMatch } from "./session.js";
import { freeze } from "./video.js";

const MAX_MARKED = 11;
const PROMPTS = {
  keeper: "Optional: click where the keeper stood. Drag anyone to move them.",
  defender: "Optional: click each defender in the way or near the ball.",
  teammate: "Optional: click each team-mate in the way.",
};
const PENALTY_SPOT = { x: 94, y: GOAL.y };
const EDGE_OF_THE_BOX = { x: 89, y: GOAL.y };

/** Null unless the open shot can be rearranged. @type {Scene | null} */
let scene = null;
/** @type {Player | null} */
let selected = null;
/** @type {Role} */
let tool = "keeper";
let [crosshair, openId, zoomedOut, pressedOnPlayer] = [EDGE_OF_THE_BOX, "", false, false];
/** The cells that the scene was last made from, or saved as. */
let shown = "";
/** The view is fitted when a shot opens, and then keeps still under the pointer. @type {Place[]} */
let inView = [];

const signature = (/** @type {Scene} */ { x, y, players }) => JSON.stringify(cellsOf({ x, y, players }));

/** @type {SceneEditor} */
const editor = {
  reach: matchMedia("(pointer: coarse)").matches ? 15 : 10,
  pressFocuses: false,
  moved: withMatch((match) => {
    const shot = openEvent();
    if (shot && scene) showXg(match, { ...shot, ...cellsOf(scene, shot) });
  }),
  dropped() {
    if (!scene || signature(scene) === shown) return;
    shown = signature(scene);
    edit(cellsOf(scene, openEvent()));
  },
  selected(player) {
    selected = player;
    control("remove").disabled = !player;
  },
  remove() {
    if (!scene || !selected) return;
    if (document.activeElement?.matches(":focus-visible")) pitch.focus();
    tool = selected.role ?? tool;
    edit(cellsOf({ ...scene, players: scene.players.filter((player) => player !== selected) }));
  },
};

function aim(/** @type {Place} */ place) {
  crosshair = place;
  const scale = `scale(${metresPerPixel()})`;
  set(byId("crosshair"), { transform: `translate(${toSvg(place)}) ${scale}` });
}

function chooseTool(/** @type {Role} */ role) {
  tool = role;
  showChoice("tools", tool);
  if (scene) aim(clampToView(freeSpot(scene, tool)));
  byId("prompt").textContent = PROMPTS[tool];
}

const click = withMatch((match, /** @type {Place} */ place) => {
  if (!openEvent()) {
    const [side, from] = shotFrom(match, place);
    begin(match, side, { ...cellsOf({ ...from, players: [] }), ...freeze(match) });
  } else if (scene) {
    const role = tool;
    const others = scene.players.filter((player) => player.role !== "keeper" || role !== "keeper");
    if (others.filter((player) => player.role === role).length >= MAX_MARKED) return;
    if (role === "keeper") tool = "defender";
    edit(cellsOf({ ...scene, players: [...others, { ...place, role }] }, openEvent()));
  }
});

/** @type {(match: Match, event: Entry) => void} */
const showEvent = (match, event) => {
  const side = sideOf(match, event);
  const isShot = event.entry === "shot";
  const stored = sceneOf(event);
  const opened = event.id !== openId;
  const movable = isShot && event.situation !== "penalty";
  faceGoal(match, isShot ? side : otherSide(side), event.period ?? session.period);
  if (opened) [tool, zoomedOut] = [event.keeper_out_cm === undefined ? "keeper" : "defender", false];
  // The scene is left alone while the file agrees with it, as a player may be in mid-drag.
  if (opened || signature(stored) !== shown || movable !== Boolean(scene)) {
    [scene, shown] = [movable ? stored : null, signature(stored)];
    showPlayers(isShot ? stored : null, movable ? editor : null);
  }
  if (opened) inView = structuredClone([stored, ...stored.players]);
  if (zoomedOut || !isShot) fitView([touchline(1)]);
  else fitClosely([PENALTY_SPOT, ...inView], 6);
  draw();
  chooseTool(tool);
  if (!movable) byId("prompt").textContent = isShot ? "A penalty has a fixed xG." : "An own goal has no xG.";
  set(byId("nobody"), { "aria-pressed": event.defenders?.length === 0 });
  set(byId("zoom"), { "aria-pressed": zoomedOut });
};

const redraw = withMatch((match) => {
  const event = openEvent();
  if (event) showEvent(match, event);
  else {
    [scene, shown] = [null, ""];
    showPlayers(null, null);
    showMap(match, session.period);
    aim(openId ? EDGE_OF_THE_BOX : crosshair);
    byId("prompt").textContent = "Click where the shot was struck.";
  }
  openId = event?.id ?? "";
  showXg(match, event?.entry === "shot" ? event : undefined);
});

onChange(redraw);
new ResizeObserver(redraw).observe(pitch);
pitch.addEventListener("pointerdown", (event) => {
  pressedOnPlayer = Boolean(playerAt(event));
});
// A click leaves the focus off the pitch, so that the arrow keys still step the video.
pitch.addEventListener("mousedown", (event) => {
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
});
pitch.addEventListener("click", (event) => {
  if (!pressedOnPlayer && event.detail < 2) click(clampToView(placeAt(event)));
});
pitch.addEventListener("keydown", (event) => {
  if (event.target !== pitch) return;
  const place = nudged(crosshair, event.key, (event.shiftKey ? 8 : 1) * (openEvent() ? 0.25 : 1));
  if (place) aim(place);
  else if (event.key === "Enter") click(crosshair);
  else return;
  event.preventDefault();
});
onChoice("tools", (role) => chooseTool(/** @type {Role} */ (role)));
byId("remove").onclick = editor.remove;
byId("nobody").onclick = () => edit({ defenders: openEvent()?.defenders?.length === 0 ? undefined : [] });
byId("zoom").onclick = () => {
  zoomedOut = !zoomedOut;
  inView = scene ? structuredClone([scene, ...scene.players]) : inView;
  update({});
};
