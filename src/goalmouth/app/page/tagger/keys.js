// The keyboard. A button's `data-key` presses it while it is in view, so the page shows the keys that work.

import { byId } from "../shared/dom.js";
import { pitch } from "../shared/pitch.js";
import { close } from "./session.js";
import { hasVideo, playOrPause, skip } from "./video.js";

const TYPING = "dialog *, textarea, input:not([type=range])";
const SKIP_SECONDS = 5;

function buttonFor(/** @type {string} */ key) {
  const buttons = [...document.querySelectorAll("button")];
  return buttons.find((each) => each.dataset.key === key && each.offsetParent && !each.closest(".keys-off, :disabled"));
}

/** @type {(event: KeyboardEvent, target: Element) => (() => void) | undefined} */
const actionFor = ({ key, shiftKey, ctrlKey, metaKey, altKey }, target) => {
  const letter = key.toLowerCase();
  if (altKey) return undefined;
  if (ctrlKey || metaKey) {
    const id = { z: shiftKey ? "redo" : "undo", y: "redo" }[letter];
    return id ? () => byId(id).click() : undefined;
  }
  if (key === "Escape") return close;
  if (key === "Delete") return () => byId("remove").click();
  if (key === " " && hasVideo()) return playOrPause;
  if (key.startsWith("Arrow") && !target.matches("select")) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    return way && hasVideo() ? () => skip(way * (shiftKey ? 1 : SKIP_SECONDS)) : () => pitch.focus();
  }
  const button = buttonFor(letter);
  return button && (() => button.click());
};

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const action = !event.defaultPrevented && !target.matches(TYPING) && actionFor(event, target);
  if (!action) return;
  event.preventDefault();
  action();
});
// Firefox presses the focused button when Space comes up, whatever became of it going down.
addEventListener("keyup", (event) => {
  if (event.key === " " && hasVideo() && !(/** @type {Element} */ (event.target).matches(TYPING)))
    event.preventDefault();
});
