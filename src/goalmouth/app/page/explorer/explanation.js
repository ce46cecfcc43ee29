// A shot's xG and its explanation.

import { byId, html, humanise, joined, set } from "../shared/dom.js";
import { toSvg } from "../shared/pitch.js";
import { minute } from "./shot-list.js";

/** @type {Record<string, string>} */
const LABELS = {
  average: "Average shot",
  position: "Position",
  technique: "Technique",
  assist: "Assist",
  keeper: "Keeper",
  defenders: "Defenders",
};
// The bars keep one scale up to here, so that a small change looks small.
const MIN_SCALE = 0.25;

function signed(/** @type {number} */ value) {
  const size = Math.abs(value).toFixed(3);
  return Number(size) ? (value < 0 ? "−" : "+") + size : size;
}

/** The result is the shot itself while the scene is as recorded. @type {(result: Scored, shot: Shot, scene: Scene) => void} */
export const showExplanation = (result, shot, scene) => {
  const edited = result !== shot;
  byId("subtitle").textContent = joined(
    shot.team && shot.opponent ? `${shot.team} v ${shot.opponent}` : shot.player && shot.team,
    minute(shot),
    result.shot_type !== "open_play" && humanise(result.shot_type),
    result.technique !== "normal" && humanise(result.technique),
    humanise(shot.outcome) ?? (shot.is_goal !== null && (shot.is_goal ? "goal" : "no goal")),
  );
  const [now, recorded] = [result.xg.toFixed(3), shot.xg.toFixed(3)];
  const theirs = shot.provider_xg !== null && shot.provider_xg !== shot.xg && `source: ${shot.provider_xg.toFixed(3)}`;
  byId("xg").textContent = now;
  byId("change").textContent = edited ? `${signed(+now - +recorded)} from ${recorded}` : theirs || "as taken";
  const flags = (result.dropped ?? []).map((flag) => `“${humanise(flag)}”`).join(" and ");
  byId("dropped").textContent = flags && `No longer counted, as the scene has changed: ${flags}.`;
  showPass(result.key_pass, scene);
  showParts(result.parts ?? {}, result.xg);
};

/** No figure is better than that of another scene. */
export function showUnscored() {
  byId("xg").textContent = "–";
  byId("change").textContent = "not scored";
  byId("parts").replaceChildren();
}

/** The key pass, and the shooter's run from where it ended. @type {(pass: number[] | null, shooter: Place) => void} */
const showPass = (pass, shooter) => {
  const [start, end] = pass ? [0, 2].map((at) => toSvg({ x: pass[at], y: pass[at + 1] })) : [];
  set(byId("pass"), { d: pass ? `M${start} L${end}` : "" });
  set(byId("run"), { d: pass ? `M${end} L${toSvg(shooter)}` : "" });
  byId("pass-key").hidden = byId("run-key").hidden = !pass;
};

/** A waterfall: each bar starts where the last one ended. @type {(parts: Record<string, number>, xg: number) => void} */
const showParts = (parts, xg) => {
  let total = 0;
  const steps = Object.entries(parts).map(([name, value]) => {
    const className = name === "average" ? "level" : Math.abs(value) < 0.0005 ? "flat" : value < 0 ? "down" : "up";
    total += value;
    return { label: LABELS[name], className, from: total - value, to: total };
  });
  steps.push({ label: "This shot", className: "level", from: 0, to: xg });
  const scale = Math.max(MIN_SCALE, ...steps.map(({ to }) => to));
  const rows = steps.map(({ label, className, from, to }) => {
    const bar = html("div", { class: `bar ${className}` });
    bar.style.marginLeft = `${(100 * Math.max(Math.min(from, to), 0)) / scale}%`;
    bar.style.width = `${(100 * Math.abs(to - from)) / scale}%`;
    const figure = html("td", { class: "figure" }, className === "level" ? to.toFixed(3) : signed(to - from));
    return html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, bar), figure);
  });
  byId("parts").replaceChildren(...rows);
};
