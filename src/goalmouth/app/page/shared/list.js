// Lists of links. Each is one stop for the Tab key, and the arrow keys move within it.

import { html, set } from "./dom.js";

/** @type {(href: string, title: string, about: string, figure: string, goal?: boolean | null) => HTMLLIElement} */
export const item = (href, title, about, figure, goal) => {
  const heading = html("b", {}, title, ...(goal ? [" ", html("mark", {}, "Goal")] : []));
  const text = html("span", {}, heading, html("small", {}, about));
  return html("li", {}, html("a", { href }, text, html("span", { class: "figure" }, figure)));
};

/** @type {(list: HTMLElement, href: string) => void} */
export const markCurrent = (list, href) => {
  const links = [...list.querySelectorAll("a")];
  const current = links.find((link) => link.getAttribute("href") === href);
  for (const link of links) {
    set(link, { "aria-current": link === current, tabindex: link === (current ?? links[0]) ? 0 : -1 });
  }
  list.onkeydown = (event) => {
    const at = links.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    links[to]?.focus();
  };
};
