// One shot, and the controls that change it.

import { coalesced } from "../shared/api.js";
import { buttonsIn, byId, control, onChoice, showChoice } from "../shared/dom.js";
import { clampToView, fitView, touchline } from "../shared/pitch.js";
import { freeSpot } from "../shared/placing.js";
import { draw, focusOn, showPlayers } from "../shared/players.js";
import { showExplanation, showUnscored } from "./explanation.js";
import { ask } from "./requests.js";
import { shooter } from "./shot-list.js";

const INSTRUCTIONS = "Drag anyone. Or Tab to the shooter: the arrow keys move them, and Enter picks the next player.";
const NOTES = {
  noFrame: "The source doesn't say where the defence stood. Drag the shooter, or add players.",
  addedOnly: "Mark the keeper and the players in the way or near the ball. The others don't matter.",
  noKeeper: "No keeper is in view, which the model doesn't take for an empty goal. For that, drag a keeper away.",
  emptyGoal: "You removed the keeper, so nobody is in goal.",
};
// Body parts that are offered only where the source uses them.
const AMBIGUOUS_BODY_PARTS = ["foot", "head_or_other"];

/** @type {Shot} */
let shot;
/** @type {Scene} */
let scene;
/** @type {Player | null} */
let selected = null;
let [isOpen, maxPlayers] = [false, 0];

const edited = () => JSON.stringify(scene) !== JSON.stringify(shot.scene);
const hasKeeper = (/** @type {Scene} */ { players }) => players.some(({ role }) => role === "keeper");

// Opening a shot and Reset each make a new scene, so a late reply about an old one is ignored.
const rescore = coalesced(async () => {
  if (!isOpen || !edited()) return;
  const asked = scene;
  const result = await ask("shot", { id: shot.id }, scene);
  if (!isOpen || asked !== scene || !edited()) return;
  if (result) showExplanation(result, shot, scene);
  else showUnscored();
});

/** @type {SceneEditor} */
const editor = {
  reach: 24,
  pressFocuses: true,
  moved: refresh,
  selected(player) {
    selected = player;
    control("remove").disabled = !player;
  },
  remove() {
    if (!selected) return;
    scene.players = scene.players.filter((player) => player !== selected);
    redrawPlayers(scene);
  },
};

export function showShot(/** @type {Shot} */ opened, /** @type {number} */ limit) {
  [shot, maxPlayers, isOpen] = [opened, limit, true];
  byId("title").textContent = shooter(shot);
  byId("explanation").hidden = byId("editing").hidden = Boolean(shot.read_only_reason);
  reset();
}

export function closeShot() {
  isOpen = false;
  showPlayers(null, null);
}

function reset() {
  scene = structuredClone(shot.scene);
  fit();
  redrawPlayers();
}

function fit() {
  fitView([scene, ...scene.players, ...(byId("zoom").ariaPressed === "true" ? [touchline(0.5)] : [])]);
}

/** Redraws after a player is added or removed. @param {Player} [focus] */
function redrawPlayers(focus) {
  showPlayers(scene, shot.read_only_reason ? null : editor);
  if (focus) focusOn(focus);
  refresh();
}

function refresh() {
  showChoice("body-parts", scene.body_part);
  for (const button of buttonsIn("body-parts")) {
    button.hidden = AMBIGUOUS_BODY_PARTS.includes(button.value) && button.value !== shot.scene.body_part;
  }
  for (const button of buttonsIn("adding").filter(({ value }) => value)) {
    button.disabled = scene.players.length >= maxPlayers || (button.value === "keeper" && hasKeeper(scene));
  }
  control("reset").disabled = !edited();
  byId("note").textContent = shot.read_only_reason ?? note();
  if (edited()) rescore();
  else showExplanation(shot, shot, scene);
}

function note() {
  if (!hasKeeper(scene) && hasKeeper(shot.scene)) return NOTES.emptyGoal;
  if (!shot.has_frame && scene.players.every(({ role }) => role === "keeper")) return NOTES.noFrame;
  if (!shot.has_frame) return NOTES.addedOnly;
  return hasKeeper(scene) ? INSTRUCTIONS : NOTES.noKeeper;
}

onChoice("adding", (value) => {
  const role = /** @type {Role} */ (value);
  const player = { ...clampToView(freeSpot(scene, role)), role };
  scene.players.push(player);
  redrawPlayers(player);
});
onChoice("body-parts", (value) => {
  scene.body_part = value;
  refresh();
});
byId("remove").onclick = editor.remove;
byId("reset").onclick = reset;
byId("zoom").onclick = () => {
  byId("zoom").ariaPressed = String(byId("zoom").ariaPressed !== "true");
  fit();
  draw();
};
