// Asking the server, and telling the user when that fails.

import { RequestError, request } from "../shared/api.js";
import { byId } from "../shared/dom.js";

export function showError(/** @type {string} */ text) {
  Object.assign(byId("error"), { textContent: text, hidden: !text });
}

/**
 * The answer, which is undefined if there is no such thing. On any other failure, shows why and gives null.
 * @type {(path: string, query?: Record<string, string | number | undefined>, body?: unknown) => Promise<any>}
 */
export const ask = async (path, query = {}, body = undefined) => {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  try {
    const answer = await request(`${path}?${new URLSearchParams(given)}`, body);
    showError("");
    return answer;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (error.status === 404) return undefined;
    showError(error.status ? error.message : "The explorer has stopped. Start it again with goalmouth serve.");
    return null;
  }
};
