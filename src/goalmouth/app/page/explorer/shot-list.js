// The shots of one match or player, as a map and as a list.

import { byId, counted, html, joined } from "../shared/dom.js";
import { item } from "../shared/list.js";
import { fitView, nearestTo, pitch, shotMark } from "../shared/pitch.js";
import { addressOf } from "./address.js";

/** @type {Map<Listed, SVGElement>} */
const marks = new Map();

export const shooter = (/** @type {Listed} */ shot) => shot.player ?? shot.team ?? "Shot";
export const minute = (/** @type {Listed} */ shot) => shot.clock && `${shot.clock}′`;

export function listShots(/** @type {Group} */ group) {
  const ofPlayer = group.category === "players";
  const items = group.listed.map((shot) => {
    const title = ofPlayer && shot.opponent ? `v ${shot.opponent}` : shooter(shot);
    const about = joined(minute(shot), !ofPlayer && shot.player && shot.team);
    const row = item(addressOf(group, shot.id), title, about, shot.xg.toFixed(2), shot.is_goal);
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => highlight(shot));
    for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => highlight());
    return row;
  });
  byId("shots").replaceChildren(...items);
  byId("list-title").textContent = group.title;
  byId("more-shots").hidden = group.listed.length >= group.shots;
}

/** @param {Listed} [selected] */
function highlight(selected) {
  for (const [shot, mark] of marks) mark.classList.toggle("highlighted", shot === selected);
}

export function showMap(/** @type {Group} */ group) {
  const shots = group.listed;
  const teams = [...new Set(shots.map((shot) => shot.team ?? ""))];
  teams.sort((one, other) => group.title.indexOf(one) - group.title.indexOf(other));
  const sides = teams.length === 2 && !teams.includes("") ? teams : [];
  const side = (/** @type {string | null} */ team) => (team === sides[1] ? "second" : "first");

  marks.clear();
  for (const shot of shots.toSorted((a, b) => Number(a.is_goal) - Number(b.is_goal) || b.xg - a.xg)) {
    const tip = joined(shooter(shot), minute(shot), `${shot.xg.toFixed(2)} xG`);
    marks.set(shot, shotMark(shot, shot.xg, `${side(shot.team)} ${shot.is_goal ? "goal" : ""}`, tip));
  }
  byId("marks").replaceChildren(...marks.values());
  fitView(shots);

  const allListed = shots.length === group.shots;
  const legend = sides.map((team) => {
    const total = shots.reduce((sum, shot) => sum + (shot.team === team ? shot.xg : 0), 0);
    return html("li", { class: side(team) }, allListed ? `${team}: ${total.toFixed(2)} xG` : team);
  });
  byId("map-legend").replaceChildren(...legend);
  byId("title").textContent = group.title;
  const goals = group.goals !== null && counted(group.goals, "goal");
  byId("subtitle").textContent = joined(group.about, counted(group.shots, "shot"), goals);
  byId("xg").textContent = group.xg.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  byId("change").textContent = group.whole ? "in all" : "in these shots only";
  byId("note").textContent = [
    "Choose a shot to open it. Larger circles are better chances",
    shots.some((shot) => shot.is_goal) ? ", and filled ones are goals." : ".",
    group.whole ? "" : " This data does not hold all the shots of the match.",
    allListed ? "" : ` The map shows the ${shots.length.toLocaleString("en")} shots listed so far.`,
  ].join("");

  const under = (/** @type {MouseEvent} */ event) =>
    document.body.dataset.view === "group"
      ? (shots.find((shot) => marks.get(shot) === event.target) ?? nearestTo(shots, event, 24))
      : undefined;
  pitch.onpointermove = (event) => highlight(under(event));
  pitch.onclick = (event) => {
    const shot = under(event);
    if (shot) location.assign(addressOf(group, shot.id));
  };
}
