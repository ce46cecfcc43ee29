// Shows what the address names: #matches/3 is a match, and #matches/3/70 is one of its shots.

import { ask, coalesced } from "./api.js";
import { byId, counted, joined } from "./dom.js";
import { closeShot, showShot } from "./editor.js";
import { listShots, showMap } from "./group.js";
import { markCurrent, showOnShelf } from "./shelves.js";

const summary = await ask("summary");
let group = null;

const follow = coalesced(async () => {
  const [, shelf = "matches", id = 0, row] = location.hash.match(/^#(matches|players)\/(\d+)(?:\/(\d+))?$/) ?? [];
  const address = `#${shelf}/${id}`;
  showOnShelf(shelf, id);
  if (group?.address !== address) {
    const found = await ask(`${shelf}/${id}`);
    if (!found) return;
    group = { ...found, address };
    listShots(group);
    byId("shots").parentElement.scrollTop = 0;
  }
  const shot = row && (await ask(`shots/${row}`));
  document.body.dataset.view = shot ? "shot" : "group";
  if (shot) showShot({ ...shot, row: Number(row) }, summary.most_players);
  else {
    closeShot();
    showMap(group);
  }
  offerNeighbours(Number(row));
  markCurrent(byId("shots"), location.hash);
  document.title = joined(byId("title").textContent, "Goalmouth");
  // From a list or the map, the keyboard goes on from the title and not through the rest of the list.
  if (!document.activeElement.matches("button:enabled, input")) byId("title").focus();
  scrollTo(0, 0);
});

function offerNeighbours(row) {
  const place = group.listed.findIndex((shot) => shot.row === row);
  for (const [name, step] of [["previous", -1], ["next", 1]]) {
    const neighbour = group.listed[place + step];
    byId(name).disabled = !neighbour;
    byId(name).onclick = () => (location.hash = `${group.address}/${neighbour.row}`);
  }
  byId("back").href = group.address;
}

byId("more-shots").onclick = coalesced(async () => {
  const asked = group;
  const page = await ask(`${asked.address.slice(1)}?start=${asked.listed.length}`);
  if (!page || asked !== group) return;
  group.listed.push(...page.listed);
  listShots(group);
  markCurrent(byId("shots"), location.hash);
  if (document.body.dataset.view === "group") showMap(group);
  else offerNeighbours(Number(location.hash.split("/")[2]));
});

byId("credit").textContent = joined(`Data: ${summary.credit}`, counted(summary.shots, "shot"), `Model: ${summary.model}`);
byId("credit").title = summary.notices.join("\n");
byId("tabs").hidden = !summary.players;
addEventListener("hashchange", follow);
follow();
