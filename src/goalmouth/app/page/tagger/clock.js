// The match clock, from a video's time or from what was typed.

import { altered } from "./history.js";

export const PERIODS = ["1st half", "2nd half", "Extra time 1", "Extra time 2"];
const LAST_MINUTE = 199;

/** The minute at which each period starts, and then that at which the last ends. */
export function periodStarts(/** @type {Match} */ { half_minutes: half = 45 }) {
  const extra = Math.round(half / 3);
  return [0, half, 2 * half, 2 * half + extra, 2 * (half + extra)];
}

/** As football writes it: 61:20 is "62", and 46:10 in the first half is "45+2". @type {(match: Match, event: Partial<Entry>) => string} */
export const minuteLabel = (match, { period, minute, second }) => {
  if (minute === undefined) return "";
  const shown = minute + (second === undefined ? 0 : 1);
  const end = periodStarts(match)[period ?? 4];
  return shown > end ? `${end}+${shown - end}` : `${shown}`;
};

/** Null unless the text is empty, or like 67 or 45+2. @type {(match: Match, text: string, period: number) => Partial<Entry> | null} */
export const typedTime = (match, text, period) => {
  if (!text.trim()) return { minute: undefined, second: undefined };
  const [, base, extra = 0] = text.match(/^\s*(\d+)\s*(?:\+\s*(\d+))?['′’\s]*$/) ?? [];
  const minute = Number(base) + Number(extra);
  if (!(minute <= LAST_MINUTE)) return null;
  const reached = periodStarts(match).filter((start) => start < Number(base)).length;
  // A 93rd minute is stoppage time, unless extra time is being logged.
  return { period: Math.min(Math.max(reached, 1), period > 2 ? 4 : 2), minute, second: undefined };
};

/** Null before the video's first kick-off. @type {(match: Match, kickOffs: Entry[], moment: Partial<Entry>) => Partial<Entry> | null} */
export const videoTime = (match, kickOffs, { video, video_ms: now = -1 }) => {
  const [{ period = 0, video_ms: start = 0 } = {}] = kickOffs
    .filter((each) => each.video === video && (each.video_ms ?? 0) <= now)
    .sort((a, b) => (b.video_ms ?? 0) - (a.video_ms ?? 0));
  const seconds = Math.floor((now - start) / 1000);
  const minute = periodStarts(match)[period - 1] + Math.floor(seconds / 60);
  return minute <= LAST_MINUTE ? { period, minute, second: seconds % 60 } : null;
};

/** The event with its time taken from the video again. A typed minute, which has no second, stays. @type {(match: Match, kickOffs: Entry[], event: Entry) => Change} */
export const retimed = (match, kickOffs, event) => {
  const typed = event.minute !== undefined && event.second === undefined;
  return altered(event, (!typed && videoTime(match, kickOffs, event)) || {});
};

export function stopwatch(/** @type {number} */ seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
