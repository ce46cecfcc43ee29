// Requests to the server, which does all the scoring.

/** The status is 0 if the server did not answer. */
export class RequestError extends Error {
  constructor(/** @type {string} */ message, /** @type {number} */ status) {
    super(message);
    this.status = status;
  }
}

const PATIENCE_MS = 30_000;

/** Sent with every request. @type {Record<string, string>} */
export const headers = { "Content-Type": "application/json" };

/** A GET, or a POST if there is a body. @type {(path: string, body?: unknown) => Promise<Blob>} */
export const download = async (path, body) => {
  const post = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  let reply, content;
  try {
    reply = await fetch(`api/${path}`, { ...post, headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    content = await reply.blob();
  } catch {
    throw new RequestError("Goalmouth has stopped.", 0);
  }
  if (reply.ok) return content;
  const explained = content.type === "application/json";
  const message = explained ? JSON.parse(await content.text()).detail : "Goalmouth failed. Its terminal says why.";
  throw new RequestError(message, reply.status);
};

/** @type {(path: string, body?: unknown) => Promise<any>} */
export const request = async (path, body) => JSON.parse(await (await download(path, body)).text());

/** Runs one job at a time. Calls made meanwhile become one more run, so the last state is always the one shown. */
export function coalesced(/** @type {() => Promise<unknown>} */ job) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
