// The searchable list of matches or players. Each step of the browser's history keeps its own tab and search.

import { coalesced } from "../shared/api.js";
import { byId, control, onChoice, set, showChoice } from "../shared/dom.js";
import { item, markCurrent } from "../shared/list.js";
import { addressOf } from "./address.js";
import { ask } from "./requests.js";

const [list, search] = [byId("groups"), control("search")];
let wanted = { category: "", search: "", start: 0 };
let current = "";

const fill = coalesced(async () => {
  const { category, start } = wanted;
  /** @type {{found: number, groups: Group[]} | null} */
  const page = await ask("groups", wanted);
  if (!page) return;
  const items = page.groups.map(({ id, title, about, xg }) =>
    item(addressOf({ category, id }), title, about, category === "players" ? `${xg.toFixed(1)} xG` : ""),
  );
  list.replaceChildren(...[...list.children].slice(0, start), ...items);
  if (!start) list.parentElement?.scrollTo(0, 0);
  byId("no-results").hidden = page.found > 0;
  byId("more-groups").hidden = list.children.length >= page.found;
  markCurrent(list, current);
});

function refill(/** @type {string} */ category, start = 0) {
  const same = category === wanted.category && search.value === wanted.search;
  history.replaceState({ category, search: search.value }, "");
  if (same && !start) return;
  wanted = { category, search: search.value, start };
  showChoice("tabs", category);
  fill();
}

export function showInSidebar(/** @type {Group} */ group) {
  current = addressOf(group);
  search.value = history.state?.search ?? search.value;
  refill(history.state?.category ?? group.category);
  markCurrent(list, current);
}

/** On a narrow screen the list folds away behind a button. */
function toggleSidebar(/** @type {boolean} */ open) {
  set(byId("browse"), { "aria-expanded": open });
  byId("sidebar").classList.toggle("open", open);
}

onChoice("tabs", refill);
search.oninput = () => refill(wanted.category);
byId("more-groups").onclick = () => refill(wanted.category, list.children.length);
byId("browse").onclick = () => toggleSidebar(!byId("sidebar").classList.contains("open"));
list.onclick = () => toggleSidebar(false);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  toggleSidebar(true);
  search.focus();
});
