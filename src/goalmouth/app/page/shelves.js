// The searchable list of matches or players.

import { ask, coalesced } from "./api.js";
import { byId, counted, html, joined, set } from "./dom.js";

const list = byId("groups");
let shelf = "matches";
let start = 0;
let current = "";

export const totals = ({ shots, goals }) => joined(counted(shots, "shot"), goals !== null && counted(goals, "goal"));

export function entry(href, title, about, figure) {
  const text = html("span", {}, html("b", {}, title), html("small", {}, about));
  return html("li", {}, html("a", { href }, text, html("span", { class: "figure" }, figure)));
}

export function markCurrent(links, href) {
  for (const link of links.querySelectorAll("a")) set(link, { "aria-current": link.hash === href });
}

const fill = coalesced(async () => {
  const [from, first] = [shelf, start];
  const page = await ask(`${from}?${new URLSearchParams({ search: byId("search").value, start: first })}`);
  if (!page) return;
  const entries = page.groups.map(({ id, title, about, xg }) =>
    entry(`#${from}/${id}`, title, about, from === "players" ? `${xg.toFixed(1)} xG` : ""),
  );
  list.replaceChildren(...[...list.children].slice(0, first), ...entries);
  if (!first) list.parentElement.scrollTop = 0;
  byId("nothing").hidden = page.found > 0;
  byId("more-groups").hidden = list.children.length >= page.found;
  markCurrent(list, current);
});

function refill(from, first = 0) {
  [shelf, start] = [from, first];
  for (const tab of byId("tabs").children) set(tab, { "aria-pressed": tab.value === shelf });
  fill();
}

export function showOnShelf(from, id) {
  current = `#${from}/${id}`;
  if (from !== shelf || !list.children.length) refill(from);
  markCurrent(list, current);
}

// On a narrow screen the list folds away behind a button.
function unfold(open) {
  set(byId("browse"), { "aria-expanded": open });
  byId("shelves").classList.toggle("open", open);
}

for (const tab of byId("tabs").children) {
  tab.onclick = () => {
    byId("search").value = "";
    refill(tab.value);
  };
}
byId("search").oninput = () => refill(shelf);
byId("more-groups").onclick = () => refill(shelf, list.children.length);
byId("browse").onclick = () => unfold(!byId("shelves").classList.contains("open"));
list.onclick = () => unfold(false);
