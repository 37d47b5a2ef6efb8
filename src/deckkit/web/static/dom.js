// Small helpers. Text only ever enters the page as text nodes, never as HTML.

export const $ = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Leaves equal text alone, so that a screen reader does not repeat a live region.
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const showError = (text) => setText("error", sentence(text));
export const isUsable = (node) => node.getClientRects().length > 0 && !node.disabled;
export const edgeText = (edge) => `house edge ${(100 * edge).toFixed(3)}%`;

// Shows a fault beside its input, in the element that describes it. Empty text clears the fault.
export function showFault(input, text) {
  setText(input.getAttribute("aria-describedby"), sentence(text));
  input.ariaInvalid = text ? "true" : null;
}

// The second click of a double click does nothing.
export function onClick(node, handler) {
  node.addEventListener("click", (event) => event.detail < 2 && handler());
}

export function onSubmit(form, handler) {
  form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handler();
  });
}

// Browsers may refuse storage; the game then works until the page is reloaded.
const remembered = new Map();
export function recall(key) {
  try {
    return remembered.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}
export function remember(key, value) {
  remembered.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {}
}
