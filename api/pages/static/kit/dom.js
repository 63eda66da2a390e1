// Builds elements, and brings a page into line with a newly built one. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
// The reader, or a refused form, sets these. A live update leaves them alone.
const READERS = new Set(["open", "aria-invalid", "aria-busy"]);
const handlers = new WeakMap();

/** h("button.primary", {onclick, key}, "Go"). The attributes may be left out; null and false are dropped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, rest);
}

function fill(element, classes, rest) {
  const { class: more, key, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length || more) element.setAttribute("class", [...classes, more || ""].join(" ").trim());
  if (key !== undefined) element.dataset.key = key;
  const listening = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) listening[name.slice(2)] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  listen(element, listening);
  for (const child of present(rest)) element.append(child);
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function listen(element, listening) {
  handlers.set(element, listening);
  for (const type of Object.keys(listening)) element.addEventListener(type, dispatch);
}

function dispatch(event) {
  handlers.get(event.currentTarget)[event.type]?.(event);
}

/** Makes `parent` hold these children, and keeps the elements that it has: what was typed, and the focus, stay. */
export function show(parent, ...children) {
  const focused = document.activeElement;
  const refuge = focused?.closest("[data-refuge]");
  patchChildren(parent, h("div", null, children));
  if (focused && !focused.isConnected && refuge?.isConnected) refuge.focus({ preventScroll: true });
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.name ?? ""} ${node.classList?.[0] ?? ""}`;

function patchChildren(parent, wanted) {
  const existing = new Map();
  for (const node of parent.childNodes) {
    const alike = existing.get(identity(node));
    if (alike) alike.push(node);
    else existing.set(identity(node), [node]);
  }
  const next = [...wanted.childNodes].map((node) => patch(existing.get(identity(node))?.shift(), node));
  for (const node of [...existing.values()].flat()) node.remove();
  let place = parent.firstChild;
  for (const node of next) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function patch(node, wanted) {
  if (!node) return wanted;
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
  } else if (!node.hasAttribute("data-own")) {
    const settle = node.matches("form, select:not(form *)") && settling(node);
    for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
      const value = wanted.getAttribute(name);
      if (READERS.has(name) || value === node.getAttribute(name)) continue;
      if (value === null) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
    listen(node, handlers.get(wanted));
    patchChildren(node, wanted);
    if (settle) settle();
  }
  return node;
}

const ticks = (control) => control.type === "checkbox" || control.type === "radio";
const held = (control) => (ticks(control) ? control.checked : control.value);

function drawn(control) {
  if (!control.options) return ticks(control) ? control.defaultChecked : control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

function hold(control, value) {
  if (held(control) !== value) control[ticks(control) ? "checked" : "value"] = value;
}

/**
 * Once a control has been used, a browser stops following its attributes. The function that this gives, called after
 * the patch, has each control show what was drawn, but for what the reader has changed in a form and not yet sent.
 */
function settling(node) {
  if (node.options) return () => hold(node, drawn(node));
  const controls = () => [...node.querySelectorAll("input:not([type=file]), select, textarea")];
  const changed = controls().filter((control) => held(control) !== drawn(control));
  const typed = changed.map(held);
  return () => {
    for (const control of controls()) if (!changed.includes(control)) hold(control, drawn(control));
    for (const [index, control] of changed.entries()) hold(control, typed[index]);
  };
}
