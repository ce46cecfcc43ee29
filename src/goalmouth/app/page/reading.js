// A shot's xG and its explanation.

import { byId, html, set, signed } from "./dom.js";
import { onScreen } from "./pitch.js";

const LABELS = {
  average: "Average shot",
  position: "Position",
  technique: "Technique",
  assist: "Assist",
  keeper: "Keeper",
  defenders: "Defenders",
};
// The bars keep one scale up to here, so that a small change looks small.
const LEAST_SCALE = 0.25;

export function showReading({ xg, parts, key_pass: pass }, shot, edited) {
  byId("xg").textContent = xg.toFixed(3);
  const theirs = shot.provider_xg !== null && shot.provider_xg !== shot.xg;
  const comparison = theirs ? `source: ${shot.provider_xg.toFixed(3)}` : "as taken";
  const change = signed(xg.toFixed(3) - shot.xg.toFixed(3));
  byId("change").textContent = edited ? `${change} from ${shot.xg.toFixed(3)}` : comparison;
  const [x, y, endX, endY] = pass ?? [];
  set(byId("pass"), { d: pass ? `M${onScreen({ x, y })} L${onScreen({ x: endX, y: endY })}` : "" });
  document.querySelector(".key .pass").hidden = !pass;
  if (parts) showParts(parts, xg);
}

// A waterfall: each bar starts where the last one ended.
function showParts(parts, xg) {
  let total = 0;
  const steps = Object.entries(parts).map(([name, value]) => {
    const look = name === "average" ? "level" : Math.abs(value) < 0.0005 ? "flat" : value < 0 ? "down" : "up";
    return { label: LABELS[name], look, from: total, to: (total += value) };
  });
  steps.push({ label: "This shot", look: "level", from: 0, to: xg });
  const scale = Math.max(LEAST_SCALE, ...steps.map(({ to }) => to));
  const rows = steps.map(({ label, look, from, to }) => {
    const bar = html("div", { class: `bar ${look}` });
    bar.style.marginLeft = `${(100 * Math.max(Math.min(from, to), 0)) / scale}%`;
    bar.style.width = `${(100 * Math.abs(to - from)) / scale}%`;
    const figure = html("td", { class: "figure" }, look === "level" ? to.toFixed(3) : signed(to - from));
    return html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, bar), figure);
  });
  byId("parts").replaceChildren(...rows);
}
