// Shows whatever the address names.

import { coalesced } from "../shared/api.js";
import { byId, control, counted, html, joined, set } from "../shared/dom.js";
import { markCurrent } from "../shared/list.js";
import { addressOf, asked } from "./address.js";
import { closeShot, showShot } from "./editor.js";
import { ask } from "./requests.js";
import { listShots, showMap } from "./shot-list.js";
import { showInSidebar } from "./sidebar.js";

const summary = await ask("summary");
/** @type {Group | null} */
let group = null;
let arrived = false;

const route = coalesced(async () => {
  const { category, id, shot: shotId } = asked();
  const known = group && group.category === category && group.id === id;
  const named = known ? group : await ask("group", { category, id });
  const found = named === undefined ? await ask("group") : named;
  if (!found) return;
  const shown = known ? found : { ...found, category: named ? category : "matches" };
  const shot = shotId && (await ask("shot", { id: shotId, category: shown.category, group: shown.id }));
  if (shot === null) return;
  if (shown !== group) {
    group = shown;
    listShots(shown);
    byId("shots").parentElement?.scrollTo(0, 0);
  }
  const gone = !named ? "match or player" : shotId && !shot && "shot";
  byId("gone").hidden = !gone;
  byId("gone").textContent = `That address names a ${gone} that is not in this data. Choose another.`;
  show(shown, shot || null);
});

/** @type {(shown: Group, shot: Shot | null) => void} */
const show = (shown, shot) => {
  document.body.dataset.view = shot ? "shot" : "group";
  if (shot) showShot(shot, summary.max_players);
  else {
    closeShot();
    showMap(shown);
  }
  for (const name of /** @type {const} */ (["previous", "next"])) {
    control(name).disabled = !shot?.[name];
    control(name).onclick = () => location.assign(addressOf(shown, shot?.[name] ?? undefined));
  }
  set(byId("back"), { href: addressOf(shown) });
  showInSidebar(shown);
  markCurrent(byId("shots"), addressOf(shown, shot?.id));
  document.title = joined(byId("title").textContent, "Goalmouth");
  // From a list or the map, the keyboard goes on from the title and not through the rest of the list.
  if (arrived && !document.activeElement?.matches("button:enabled, input")) byId("title").focus();
  arrived = true;
  scrollTo(0, 0);
};

byId("more-shots").onclick = coalesced(async () => {
  const shown = group;
  const page = shown && (await ask("group", { category: shown.category, id: shown.id, start: shown.listed.length }));
  if (!page || shown !== group || !shown) return;
  shown.listed.push(...page.listed);
  listShots(shown);
  markCurrent(byId("shots"), addressOf(shown, asked().shot));
  if (document.body.dataset.view === "group") showMap(shown);
});

const credit = [`Data: ${summary.credit}`, counted(summary.shots, "shot"), `Model: ${summary.model}`];
byId("credit").textContent = joined(...credit);
const filters = summary.filters.map((/** @type {string} */ filter) => `Filtered by ${filter}.`);
byId("notices").append(...[...filters, ...summary.notices].map((notice) => html("li", {}, notice)));
byId("tabs").hidden = !summary.players;
addEventListener("hashchange", route);
route();
