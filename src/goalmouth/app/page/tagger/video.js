// The match video. It plays straight from the user's disk, and only its name and times reach the server.

import { byId, control, html, onChoice, set } from "../shared/dom.js";
import { minuteLabel, PERIODS, retimed, stopwatch, videoTime } from "./clock.js";
import { added, commit, newId, removed } from "./history.js";
import { eventsOf, inMatch } from "./matches.js";
import { currentMatch, edit, events, onChange, openEvent, session, update, withMatch } from "./session.js";

const video = /** @type {HTMLVideoElement} */ (byId("video"));
/** The address of each file that was chosen for each match, by the match's id and the file's name. @type {Map<string, Map<string, string>>} */
const chosen = new Map();
const filesOf = (/** @type {Match} */ match) => chosen.get(match.id) ?? new Map();
let [name, wasPlaying, drawn] = ["", false, ""];
/** @type {number | undefined} */
let periodShown;

export const hasVideo = () => Boolean(name);
const moment = () => ({ video: name, video_ms: Math.round(video.currentTime * 1000) });
const now = (/** @type {Match} */ match) => videoTime(match, inMatch(match, "kick_off"), moment());

/** Pause, and give the cells that say when this is. */
export function freeze(/** @type {Match} */ match) {
  wasPlaying = !video.paused;
  video.pause();
  const time = now(match);
  return name ? { ...moment(), ...(time?.period === session.period && time) } : {};
}

export function playOrPause() {
  // Pausing before it has started rejects the promise.
  if (video.paused) video.play().catch(() => {});
  else video.pause();
}

export function skip(/** @type {number} */ seconds) {
  if (Math.abs(seconds) < 1) video.pause();
  video.currentTime += seconds;
}

/** @type {(match: Match, file: string) => void} */
const load = (match, file) => {
  [name, periodShown] = [filesOf(match).has(file) ? file : "", undefined];
  if (name) video.src = filesOf(match).get(name);
  else {
    video.removeAttribute("src");
    video.load();
  }
  byId("video-error").hidden = true;
  update({});
};

/** @type {(match: Match, entry: Entry) => void} */
const jumpTo = (match, { video: file = "", video_ms }) => {
  if (video_ms === undefined || !filesOf(match).has(file)) return;
  if (file !== name) load(match, file);
  video.pause();
  video.currentTime = video_ms / 1000;
};

/** @type {(match: Match, period: number) => void} */
const markKickOff = (match, period) => {
  const kickOff = { id: newId("k"), entry: /** @type {const} */ ("kick_off"), match_id: match.id, period, ...moment() };
  const kickOffs = [...inMatch(match, "kick_off"), kickOff];
  commit([added(kickOff), ...eventsOf(match).map((event) => retimed(match, kickOffs, event))]);
};

/** A button that marks a kick-off, or one that goes to it and one that clears it. @type {(period: number, marked?: Entry) => HTMLElement} */
const kickOffButtons = (period, marked) => {
  const label = PERIODS[period - 1].replace("Extra time", "ET");
  const main = html("button", { id: `kick-off-${period}`, "aria-pressed": Boolean(marked) }, label);
  main.title = marked ? "Go to this kick-off" : "The kick-off is at this moment of the video";
  main.onclick = withMatch((match) => (marked ? jumpTo(match, marked) : markKickOff(match, period)));
  const clear = html("button", { "aria-label": `Clear the kick-off of ${label}` }, "×");
  clear.onclick = () => marked && commit([removed(marked)]);
  return html("span", { class: "chip" }, main, marked ? clear : "");
};

const showTime = withMatch((match) => {
  const time = name ? now(match) : null;
  byId("clock").textContent = time ? `${minuteLabel(match, time)}′` : stopwatch(video.currentTime);
  set(control("seek"), { max: video.duration || 0 }).value = String(video.currentTime);
  byId("play").textContent = video.paused ? "Play" : "Pause";
  if (time?.period === periodShown) return;
  periodShown = time?.period;
  if (periodShown) update({ period: periodShown });
});

onChange((match) => {
  if ((filesOf(match).get(name) ?? "") !== video.src || (!name && filesOf(match).size)) {
    load(match, [...filesOf(match).keys()][0]);
    return;
  }
  document.body.classList.toggle("has-video", hasVideo());
  const kickOffs = inMatch(match, "kick_off");
  const state = JSON.stringify([match.id, kickOffs, name, filesOf(match).size]);
  if (state !== drawn) {
    drawn = state;
    const focused = byId("kick-offs").querySelector(":focus")?.parentElement?.firstElementChild?.id;
    const marked = (/** @type {number} */ period) => kickOffs.find((each) => each.period === period);
    byId("kick-offs").replaceChildren(...[1, 2, 3, 4].map((period) => kickOffButtons(period, marked(period))));
    if (focused) byId(focused).focus();
    const used = [...new Set(kickOffs.map((each) => each.video))].join(" and ");
    const hint = kickOffs.some((each) => each.video === name) ? "Kick-offs" : `Kick-offs, marked in ${used}`;
    byId("kick-off-hint").textContent = used ? hint : "Pause at each kick-off and mark it:";
    byId("video-hint").textContent = used ? `Last time: ${used}` : "Optional. It stays on this computer.";
    const files = [...filesOf(match).keys()];
    byId("video-files").replaceChildren(...files.map((file) => new Option(file, file, false, file === name)));
    byId("video-files").hidden = files.length < 2;
  }
  showTime();
});

control("video-input").onchange = withMatch((match) => {
  const files = [...(control("video-input").files ?? [])];
  chosen.set(match.id, filesOf(match));
  for (const file of files)
    filesOf(match).set(file.name.normalize().trim().replace(/\s+/g, " "), URL.createObjectURL(file));
  if (files.length) load(match, [...filesOf(match).keys()].at(-files.length) ?? "");
  control("video-input").value = "";
});
for (const id of ["choose-video", "add-video"]) byId(id).onclick = () => control("video-input").click();
control("video-files").onchange = withMatch((match) => load(match, control("video-files").value));
control("seek").oninput = () => skip(Number(control("seek").value) - video.currentTime);
control("speed").onchange = () => {
  video.playbackRate = video.defaultPlaybackRate = Number(control("speed").value);
};
byId("play").onclick = video.onclick = playOrPause;
byId("take-time").onclick = withMatch((match) => edit({ minute: undefined, second: undefined, ...freeze(match) }));
onChoice("transport", (seconds) => skip(Number(seconds)));
for (const event of ["timeupdate", "seeking", "durationchange", "play", "pause"])
  video.addEventListener(event, showTime);
video.onerror = () => {
  byId("video-error").hidden = false;
};
events.addEventListener("logged", () => wasPlaying && video.paused && playOrPause());
events.addEventListener("opened", () => {
  const [match, event] = [currentMatch(), openEvent()];
  if (match && event) jumpTo(match, event);
});
