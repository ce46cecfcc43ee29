// A team's squad, within the form for a match.

import { byId, control, html } from "../shared/dom.js";
import { added, altered, newId, removed } from "./history.js";

export const tidy = (/** @type {string} */ text) => text.normalize().trim().replace(/\s+/g, " ");

/** From "9 Sam", "Sam" or "9". @type {(line: string) => {shirt?: number, player?: string}} */
export const parsePlayer = (line) => {
  const [, shirt, name] = tidy(line).match(/^(?:#?(\d{1,3})(?:[ .,:]+|$))?(.*)$/) ?? [];
  return { shirt: shirt === undefined ? undefined : Number(shirt), player: name || (shirt && String(Number(shirt))) };
};

/** Show a squad for editing. Gives the function that reads the changes back, for the team's final name. */
export function editSquad(/** @type {Side} */ side, /** @type {Entry[]} */ squad) {
  const rows = squad.map((entry) => {
    const shirt = html("input", { type: "number", min: 0, max: 999, "aria-label": "Shirt", value: entry.shirt ?? "" });
    const name = html("input", { required: "", maxlength: 80, "aria-label": "Name", value: entry.player ?? "" });
    const remove = html("button", { type: "button", "aria-label": `Remove ${entry.player}` }, "×");
    const element = html("li", {}, shirt, name, remove);
    remove.onclick = () => element.remove();
    return { entry, shirt, name, element };
  });
  byId(`${side}-squad`).replaceChildren(...rows.map(({ element }) => element));

  /** @type {(team: string) => Change[]} */
  return (team) =>
    rows.map(({ entry, shirt, name, element }) => {
      const cells = { team, shirt: shirt.value ? Number(shirt.value) : undefined, player: tidy(name.value) };
      return element.isConnected && cells.player ? altered(entry, cells) : removed(entry);
    });
}

/** The players who were typed or pasted in. @type {(side: Side, team: string) => Change[]} */
export const newPlayers = (side, team) =>
  control(`${side}-players`)
    .value.split("\n")
    .map(parsePlayer)
    .filter(({ player }) => player)
    .map((cells) => added({ id: newId("p"), entry: "player", team, ...cells }));

/** A name that two players of a squad would share, which would make them one player. */
export function sharedName(/** @type {Change[]} */ changes) {
  const names = changes.flatMap(({ after }) => after?.player ?? []);
  return names.find((name, at) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < at);
}
