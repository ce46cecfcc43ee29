// Making changes, and taking them back.

import { enqueue, store } from "./store.js";

/** @type {{undo: Batch[], redo: Batch[]}} */
export const steps = { undo: [], redo: [] };

/** Letters alone, as a spreadsheet may take anything else for a number or a date. */
export function newId(/** @type {string} */ prefix) {
  const letters = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => "bcdfghjklmnpqrstvwxz"[byte % 20]);
  return `${prefix}-${letters.join("")}`;
}

export const added = (/** @type {Entry} */ entry) => ({ id: entry.id, after: entry });
export const removed = (/** @type {Entry} */ entry) => ({ id: entry.id, before: entry });
/** @type {<E extends Entry>(entry: E, cells: Partial<E>) => Change} */
export const altered = (entry, cells) => ({ id: entry.id, before: entry, after: { ...entry, ...cells } });

/** Save some changes as one step. */
export function commit(/** @type {Change[]} */ all) {
  const changes = all.filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
  if (!changes.length) return;
  const match = /** @type {Match | undefined} */ (store.entries.get(changes[0].after?.match_id ?? ""));
  steps.undo.push({ changes, match });
  steps.redo = [];
  enqueue({ changes, match });
}

/** Gives the id of the match that it changed, if any. */
export function retrace(/** @type {"undo" | "redo"} */ way) {
  const step = steps[way].pop();
  if (!step) return undefined;
  const changes = step.changes.map(({ id, before, after }) => ({ id, before: after, after: before }));
  steps[way === "undo" ? "redo" : "undo"].push({ ...step, changes });
  enqueue({ ...step, changes });
  return (changes[0].after ?? changes[0].before)?.match_id;
}
