// Small helpers. Text only ever enters the page as text nodes, never as HTML.

export const byId = (id) => document.getElementById(id);

// Makes an element. Children that are false, null or empty are left out.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Sets an element's text. Leaves equal text alone, so that a screen reader does not repeat a live region.
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const showError = (text) => setText("error", capitalized(text));
// Whether a control is both shown and enabled.
export const isUsable = (node) => node.getClientRects().length > 0 && !node.disabled;
export const edgeText = (edge) => `house edge ${(100 * edge).toFixed(3)}%`;

// Shows a fault beside its input, in the element that describes it. Empty text clears the fault.
export function showFault(input, text) {
  setText(input.getAttribute("aria-describedby"), capitalized(text));
  input.ariaInvalid = text ? "true" : null;
}

// Handles a click, but not the second click of a double click.
export function onClick(node, handler) {
  node.addEventListener("click", (event) => {
    if (event.detail < 2) handler();
  });
}

// Handles a form in the page, once even for a double click on its button.
export function onSubmit(form, handler) {
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  });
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
  } catch {
    // The copy in memory has to do.
  }
}
