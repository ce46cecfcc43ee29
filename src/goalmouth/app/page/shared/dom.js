// Building elements, and formatting numbers. Text only ever becomes a text node, so names need no escaping.

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** An input, a select or a button. */
export const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
export const buttonsIn = (/** @type {string} */ id) => [...byId(id).querySelectorAll("button")];

/** @type {<E extends Element>(element: E, attributes: Attributes) => E} */
export const set = (element, attributes) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
};

/** @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes: Attributes, ...children: (Node | string)[]) => HTMLElementTagNameMap[T]} */
export const html = (tag, attributes, ...children) => {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
};

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) => {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
};

/** @type {(id: string, value: unknown) => void} */
export const showChoice = (id, value) => {
  for (const button of buttonsIn(id)) set(button, { "aria-pressed": button.value === value });
};

/** @type {(id: string, chosen: (value: string) => void) => void} */
export const onChoice = (id, chosen) => {
  byId(id).addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button?.hasAttribute("value")) chosen(button.value);
  });
};

export const joined = (/** @type {unknown[]} */ ...parts) => parts.filter(Boolean).join(" · ");
export const humanise = (/** @type {string | null | undefined} */ word) => word?.replaceAll("_", " ");

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
