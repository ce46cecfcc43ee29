// One shot, and the controls that change it.

import { ask, coalesced } from "./api.js";
import { byId, joined, minute, set } from "./dom.js";
import { draw, focusOn, layOut } from "./pieces.js";
import { apart, frame, GOAL, HALF, inView } from "./pitch.js";
import { showReading } from "./reading.js";

const HOW = "Drag anyone, or Tab to them and use the arrow keys.";
const NOTES = {
  unframed: "The source doesn't say where the defence stood. Drag the shooter, or add players.",
  invented: "Only the players you add now count, so place the whole defence.",
  unseen: "No keeper is in view, which the model doesn't take for an empty goal. For that, drag a keeper away.",
};
// Body parts that are offered only where the source uses them.
const VAGUE = ["foot", "head_or_other"];

const adders = byId("adding").querySelectorAll("[value]");
let shot = null;
let scene = null;
let chosen = null;
let mostPlayers = 0;

const edited = () => JSON.stringify(scene) !== JSON.stringify(shot.scene);
const hasKeeper = () => scene.players.some(({ role }) => role === "keeper");
const spaced = (word) => word?.replaceAll("_", " ");

const rescore = coalesced(async () => {
  if (!shot || shot.fixed) return;
  const [asked, changed] = [shot, edited()];
  const reading = await ask(`shots/${asked.row}`, scene);
  if (reading && asked === shot) showReading(reading, shot, changed);
});

export function showShot(opened, limit) {
  [shot, mostPlayers] = [opened, limit];
  byId("title").textContent = shot.player ?? shot.team ?? `Shot ${shot.row + 1}`;
  byId("subtitle").textContent = joined(
    shot.team && shot.opponent ? `${shot.team} v ${shot.opponent}` : shot.player && shot.team,
    minute(shot),
    shot.shot_type !== "open_play" && spaced(shot.shot_type),
    shot.technique !== "normal" && spaced(shot.technique),
    spaced(shot.outcome) ?? (shot.is_goal !== null && (shot.is_goal ? "goal" : "no goal")),
  );
  byId("why").hidden = byId("editing").hidden = Boolean(shot.fixed);
  showReading(shot, shot, false);
  reset();
}

export function closeShot() {
  shot = null;
  layOut(null, null);
}

function reset() {
  scene = structuredClone(shot.scene);
  fit();
  recast();
}

function fit() {
  frame([scene, ...scene.players, ...(byId("zoom").ariaPressed === "true" ? HALF : [])]);
}

// After a change in who is on the pitch.
function recast(focus) {
  chosen = null;
  layOut(scene, shot.fixed ? null : { moved: refresh, chosen: choose, remove });
  if (focus) focusOn(focus);
  refresh();
}

function choose(piece) {
  chosen = piece === scene ? null : piece;
  byId("remove").disabled = !chosen;
}

function refresh() {
  for (const button of byId("body").children) {
    set(button, { "aria-pressed": button.value === scene.body_part });
    button.hidden = VAGUE.includes(button.value) && button.value !== shot.scene.body_part;
  }
  for (const button of adders) {
    button.disabled = scene.players.length >= mostPlayers || (button.value === "keeper" && hasKeeper());
  }
  byId("remove").disabled = !chosen;
  byId("reset").disabled = !edited();
  byId("note").textContent = shot.fixed ?? note();
  rescore();
}

function note() {
  if (!shot.framed && scene.players.every(({ role }) => role === "keeper")) return NOTES.unframed;
  if (!hasKeeper()) return NOTES.unseen;
  return shot.framed ? HOW : NOTES.invented;
}

// A keeper starts just off the line and a defender in the way of the shot, on a spot that nobody holds.
function freeSpot(role) {
  const share = role === "keeper" ? Math.min(1.5 / apart(scene, GOAL), 0.5) : 0.6;
  const x = GOAL.x + (scene.x - GOAL.x) * share;
  const y = GOAL.y + (scene.y - GOAL.y) * share;
  const spots = Array.from({ length: 20 }, (_, tried) => {
    const aside = Math.ceil(tried / 2) * (tried % 2 ? 2 : -2);
    return inView({ x, y: y + aside + (role === "teammate" ? 6 : 0) });
  });
  const free = (spot) => role === "keeper" || [scene, ...scene.players].every((each) => apart(each, spot) > 1.5);
  return spots.find(free) ?? spots[0];
}

function add(role) {
  // A defence without a keeper would say that the keeper was out of sight.
  const first = !shot.framed && !scene.players.length && role !== "keeper";
  for (const each of first ? ["keeper", role] : [role]) scene.players.push({ ...freeSpot(each), role: each });
  recast(scene.players.at(-1));
}

function remove() {
  if (!chosen) return;
  scene.players = scene.players.filter((player) => player !== chosen);
  recast(scene);
}

for (const button of adders) button.onclick = () => add(button.value);
for (const button of byId("body").children) {
  button.onclick = () => {
    scene.body_part = button.value;
    refresh();
  };
}
byId("remove").onclick = remove;
byId("reset").onclick = reset;
byId("zoom").onclick = ({ target }) => {
  target.ariaPressed = target.ariaPressed !== "true";
  fit();
  draw();
};
