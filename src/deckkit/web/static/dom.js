// Small helpers. Text only ever enters the page as text nodes, never as HTML.

export const byId = (id) => document.getElementById(id);
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Makes an element. Attributes and children that are false or null are left out, and so is empty
// text. "class" may be a list, and "key" tells update() which element of a drawing this is.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name === "class") node.className = [value].flat().filter(Boolean).join(" ");
    else setAttribute(node, name === "key" ? "data-key" : name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function setAttribute(node, name, value) {
  if (name === "style") node.style.cssText = value; // The page's policy forbids the attribute.
  else node.setAttribute(name, value);
}

// Gives an element new children, but keeps those that are already there. So a new state does not
// take the focus, a half-made click or what is being typed.
export function update(parent, ...children) {
  const wanted = element("div", {}, ...children);
  const keyOf = (node, place) => `${node.nodeName} ${node.dataset?.key ?? place}`;
  const old = new Map([...parent.childNodes].map((node, place) => [keyOf(node, place), node]));
  const nodes = [...wanted.childNodes].map((node, place) => {
    const kept = old.get(keyOf(node, place));
    old.delete(keyOf(node, place));
    return kept ? updated(kept, node) : node;
  });
  for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function updated(node, model) {
  if (node.isEqualNode(model)) return node;
  if (node.nodeType === Node.TEXT_NODE) return model;
  for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) setAttribute(node, name, value);
  update(node, ...model.childNodes);
  return node;
}

// Shows a fault beside its input, in the element that describes it. Empty text clears the fault.
export function showFault(input, text) {
  update(byId(input.getAttribute("aria-describedby")), capitalized(text));
  input.ariaInvalid = text ? "true" : null;
}

// A control that is not ready keeps the focus, which a disabled one would lose.
export const isReady = (control) => control.getAttribute("aria-disabled") !== "true";
