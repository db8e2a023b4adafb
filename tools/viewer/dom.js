// Builds elements. A string only ever becomes text, never markup.

/** Spells out control characters and direction overrides, which could disguise a name.
 * @param {string} text */
function visible(text) {
  return text.replace(
    /(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(visible(String(child)));
}

/** @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, visible(`${value}`));
  }
  append(element, children);
  return element;
}

/** An attribute that is a function listens for the event of that name.
 * @param {string} tag With its classes, as in "div.card.wide".
 * @param {Attributes} attributes @param {Child[]} children */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = fill(document.createElement(name), attributes, children);
  for (const each of classes) element.classList.add(each);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} element @param {Child} children */
export function replace(element, children) {
  element.replaceChildren();
  append(element, children);
}

/** An element whose contents are drawn to fit it.
 * @param {string} tag @param {(width: number, height: number) => Child} draw */
export function fitted(tag, draw) {
  const element = h(tag);
  const observer = new ResizeObserver(() => {
    if (element.isConnected) replace(element, draw(element.clientWidth, element.clientHeight));
    else observer.disconnect();
  });
  observer.observe(element);
  return element;
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export function all(selector, within = document) {
  return Array.from(within.querySelectorAll(selector));
}
