// The xG of the open shot, which follows a drag before anything is saved.

import { coalesced, request } from "../shared/api.js";
import { byId } from "../shared/dom.js";

/** @type {(Entry & {gender?: string}) | null} */
let wanted = null;
let shown = "";

const rescore = coalesced(async () => {
  const asked = wanted;
  if (!asked || JSON.stringify(asked) === shown) return;
  const reply = await request("xg", asked).catch(() => null);
  if (asked.id !== wanted?.id) return;
  shown = reply ? JSON.stringify(asked) : "";
  byId("xg").textContent = reply ? reply.xg.toFixed(2) : "–";
});

/** @type {(match: Match, shot?: Entry) => void} */
export const showXg = ({ gender }, shot) => {
  if (shot?.id !== wanted?.id) [shown, byId("xg").textContent] = ["", "…"];
  wanted = shot ? { ...shot, gender } : null;
  rescore();
};
