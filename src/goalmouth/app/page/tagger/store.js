// The file's entries, and the changes on their way to it.
// A change waits in the browser's own storage until the server says that it is on the disk, so neither a
// reload nor a stopped server loses it. Any tab may send it, and sending it twice does no harm.

import { coalesced, headers, RequestError, request } from "../shared/api.js";

const POLL_MS = 2000;

/** @type {{name: string, key: string, model: string}} */
export const file = await request("file");
headers["X-Goalmouth-File"] = file.key;
const PREFIX = `goalmouth/${file.key}/change/`;

/** @type {Map<string, Entry>} */
let saved = new Map();
/** @type {Record<string, number>} */
let scores = {};
let version = "";
let told = "";

export const store = Object.assign(new EventTarget(), {
  /** The file as it will be once the waiting changes are saved. */
  entries: new Map(saved),
  /** @type {Set<string>} */
  unsaved: new Set(),
  /** What another program took out of the file. @type {Entry[]} */
  lost: [],
  /** @type {RequestError | null} */
  trouble: null,
  loaded: false,
  /** How often the file has been changed from elsewhere while this page was open. */
  outsideChanges: 0,
});

/** Undefined if there is none yet, or the one there is may be out of date. */
export const xgOf = (/** @type {string} */ id) => (store.trouble && store.unsaved.has(id) ? undefined : scores[id]);

/** The batches that are not yet saved, oldest first, each with its key. @type {() => [string, Batch][]} */
export const waiting = () =>
  Object.entries(localStorage)
    .filter(([key]) => key.startsWith(PREFIX))
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([key, text]) => [key, JSON.parse(text)]);

/** @type {(entry: Entry | undefined, change: Change) => Entry | undefined} */
const merged = (entry, { before, after }) => {
  if (!entry || !before || !after) return after;
  const names = /** @type {(keyof Entry)[]} */ (Object.keys({ ...before, ...after }));
  const altered = names.filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
  return { ...entry, ...Object.fromEntries(altered.map((name) => [name, after[name]])) };
};

/** @type {(entries: Map<string, Entry>, id: string, entry?: Entry | null) => unknown} */
const put = (entries, id, entry) => (entry ? entries.set(id, entry) : entries.delete(id));

function announce() {
  const batches = waiting();
  const state = JSON.stringify([version, batches.map(([key]) => key), store.lost.length, store.trouble?.message]);
  if (state === told) return;
  told = state;
  const changes = batches.flatMap(([, batch]) => batch.changes);
  store.entries = new Map(saved);
  for (const change of changes) put(store.entries, change.id, merged(store.entries.get(change.id), change));
  store.unsaved = new Set(changes.map(({ id }) => id));
  store.dispatchEvent(new Event("change"));
}

async function send(/** @type {string} */ key, /** @type {Batch} */ { changes, force }) {
  const reply = await request("changes", { changes, force });
  for (const [id, entry] of Object.entries(reply.saved)) put(saved, id, entry);
  Object.assign(scores, reply.xg);
  if (reply.before === version) version = reply.version;
  localStorage.removeItem(key);
}

async function refresh() {
  const reply = await request(`entries?unless=${version}`);
  if (reply.entries) {
    saved = new Map(reply.entries.map((/** @type {Entry} */ entry) => [entry.id, entry]));
    scores = reply.xg;
    if (store.loaded) store.outsideChanges += 1;
  }
  [version, store.lost, store.loaded] = [reply.version, reply.lost, true];
}

/** The server's refusal, if there is one. */
async function attempt(/** @type {() => Promise<void>} */ job) {
  try {
    await job();
    return null;
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

export const sync = coalesced(() =>
  navigator.locks.request(PREFIX, async () => {
    const unsent = await attempt(async () => {
      for (let [next] = waiting(); next; [next] = waiting()) await send(...next);
    });
    const unread = await attempt(refresh);
    store.trouble = unsent ?? unread;
    announce();
  }),
);

export function enqueue(/** @type {Batch} */ batch) {
  const last = Number.parseInt(waiting().at(-1)?.[0].slice(PREFIX.length) ?? "0", 10);
  localStorage.setItem(`${PREFIX}${Math.max(Date.now(), last + 1)}-${crypto.randomUUID()}`, JSON.stringify(batch));
  announce();
  sync();
}

/** Settle the batch that the server refused: insist on it, or give it up. */
export function settle(/** @type {boolean} */ insist) {
  const [[key, { changes, match }] = ["", { changes: [] }]] = waiting();
  const gone = match && !saved.has(match.id) && !changes.some(({ id }) => id === match.id);
  const needed = gone ? [{ id: match.id, after: match }] : [];
  if (insist && key) localStorage.setItem(key, JSON.stringify({ changes: [...needed, ...changes], force: true }));
  else localStorage.removeItem(key);
  store.trouble = null;
  announce();
  sync();
}

/** Put back what another program took out, or let it go. The server holds it until then. */
export async function settleLost(/** @type {boolean} */ restore) {
  const changes = store.lost.map((entry) => ({ id: entry.id, after: entry }));
  store.trouble = await attempt(() => (restore ? request("changes", { changes }) : request("forget", {})));
  if (store.trouble) announce();
  else sync();
}

setInterval(sync, POLL_MS);
for (const event of ["storage", "focus"]) addEventListener(event, sync);
