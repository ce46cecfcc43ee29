// Whether everything is saved. If not: what happened, and the ways on.

import { download } from "../shared/api.js";
import { byId, counted, html } from "../shared/dom.js";
import { events, isDraft } from "./session.js";
import { file, settle, settleLost, store, sync, waiting } from "./store.js";

let [outsideChangesSeen, drawn] = [0, ""];

async function downloadCopy() {
  const batches = waiting().map(([, batch]) => batch);
  try {
    const href = URL.createObjectURL(await download("copy", batches));
    html("a", { href, download: file.name.replace(/\.csv$/i, " (copy).csv") }).click();
  } catch (error) {
    byId("trouble-text").textContent = `No copy could be made. ${/** @type {Error} */ (error).message}`;
  }
}

function dismiss() {
  outsideChangesSeen = store.outsideChanges;
  show();
}

/** @type {() => [string, Record<string, () => unknown>]} */
const message = () => {
  const { trouble, lost } = store;
  const count = waiting().length;
  const kept = count ? ` This browser is keeping ${counted(count, "change")}, to save as soon as it can.` : "";
  if (trouble?.status === 0) {
    return [
      `Goalmouth has stopped. Start it again as before: goalmouth tag ${file.name}.${kept}`,
      { "Try again": sync },
    ];
  }
  if (lost.length && trouble?.status !== 423) {
    const shots = counted(lost.filter(({ entry }) => entry === "shot").length, "shot");
    const text = `Another program took ${counted(lost.length, "row")} out of ${file.name}, with ${shots}.`;
    return [text, { "Put them back": () => settleLost(true), "Leave them out": () => settleLost(false) }];
  }
  if (trouble && count && [409, 422, 500].includes(trouble.status)) {
    const ways = { "Keep my change": () => settle(true), "Drop my change": () => settle(false) };
    return [`${trouble.message} Nothing has been overwritten.`, ways];
  }
  if (trouble) return [trouble.message + kept, { "Try again": sync, "Download a copy": downloadCopy }];
  if (store.outsideChanges === outsideChangesSeen) return ["", {}];
  return [`${file.name} was changed elsewhere. This page now shows those changes too.`, { OK: dismiss }];
};

function state() {
  if (store.unsaved.size) return store.trouble ? "Not saved" : "Saving…";
  if (store.trouble) return "Waiting";
  return isDraft() ? "Unfinished" : "Saved";
}

function show() {
  Object.assign(byId("status"), { textContent: state(), className: store.trouble ? "failing" : "" });
  const [text, ways] = message();
  if (text === drawn) return;
  drawn = text;
  byId("trouble").hidden = !text;
  byId("trouble").classList.toggle("mild", "OK" in ways);
  byId("trouble-text").textContent = text;
  const buttons = Object.entries(ways).map(([label, onclick]) => Object.assign(html("button", {}, label), { onclick }));
  byId("ways").replaceChildren(...buttons);
}

events.addEventListener("change", show);
