// Talking to the server, which does all the scoring.

import { byId } from "./dom.js";

const GONE = "The explorer has stopped. Start it again with goalmouth serve.";

// The server's answer, or null once the problem is on show.
export async function ask(path, scene) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(scene) };
  let answer = null;
  let problem = "";
  try {
    const reply = await fetch(`api/${path}`, scene && post);
    if (reply.ok) answer = await reply.json();
    else problem = (await reply.json()).detail;
  } catch {
    problem = GONE;
  }
  Object.assign(byId("problem"), { textContent: problem, hidden: !problem });
  return answer;
}

// Runs one job at a time. Calls made meanwhile become one more run, so the last state is always the one shown.
export function coalesced(job) {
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
