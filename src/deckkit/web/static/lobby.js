// Choosing house rules and opening a table. The server checks every rule.

import { byId, capitalized, edgeText, element, onSubmit, remember, setText, showFault } from "./dom.js";

const UNREACHABLE = "the server cannot be reached; check your connection and try again";

const inputs = () => [...byId("fields").querySelectorAll("[name]")];

function inputFor({ name, type, choices, example }, value) {
  if (type === "select") {
    const options = choices.map(([choice, words]) => element("option", { value: choice }, capitalized(words)));
    const select = element("select", { name }, ...options);
    select.value = value;
    return select;
  }
  if (type === "checkbox") return element("input", { name, type, checked: value });
  if (type === "textarea") return element("textarea", { name, value, rows: 4, placeholder: example });
  return element("input", { name, type, value, placeholder: example });
}

const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);

// Makes one rule's part of the form: its label, its input and a place for a refusal.
function ruleField(field, value) {
  const { name, label, help } = field;
  const input = inputFor(field, value);
  input.setAttribute("aria-describedby", `${name}-error`);
  return element("div", {},
    element("label", { title: help }, capitalized(label), input),
    element("p", { id: `${name}-error`, className: "fault", role: "alert" }),
  );
}

// Sends the rules in the form. A failure comes back as { error }, with a field if one is at fault.
async function post(path) {
  const rules = inputs().map((input) => [input.name, valueOf(input)]);
  try {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(Object.fromEntries(rules)) });
    return await response.json();
  } catch {
    return { error: UNREACHABLE };
  }
}

// Marks the field that an answer blames, clears the others, and returns the one marked.
function markFields({ error, field }) {
  for (const input of inputs()) showFault(input, input.name === field ? error : "");
  const blamed = inputs().find((input) => input.name === field);
  if (blamed) byId("changes").open = true;
  return blamed;
}

// Numbers the requests, so that a slow answer cannot replace the answer to a later one.
let latestQuestion = 0;

async function showEdge() {
  const question = ++latestQuestion;
  setText("open-error", "");
  setText("edge", "Working out the house edge…");
  const answer = await post("/api/edge");
  if (question !== latestQuestion) return;
  if (markFields(answer)) setText("edge", "Correct the marked rule to see the house edge.");
  else if (answer.error) setText("edge", capitalized(answer.error));
  else setText("edge", `${answer.rules_in_words}: ${edgeText(answer.edge)} with best play`);
}

// Shows the form, and calls joinTable once a table has been opened.
export function openLobby({ presets, fields }, joinTable) {
  const showPreset = () => {
    const values = presets[byId("preset").value];
    byId("fields").replaceChildren(...fields.map((field) => ruleField(field, values[field.name])));
    showEdge();
  };
  for (const name of Object.keys(presets)) {
    byId("preset").append(element("option", { value: name }, capitalized(name.replaceAll("-", " "))));
  }
  byId("preset").addEventListener("change", showPreset);
  byId("fields").addEventListener("change", showEdge);
  byId("fields").addEventListener("input", (event) => showFault(event.target, ""));
  showPreset();

  let isOpening = false;
  onSubmit(byId("open"), async () => {
    if (isOpening) return;
    isOpening = true;
    setText("open-error", "");
    const answer = await post("/api/tables");
    if (answer.error) {
      isOpening = false;
      const blamed = markFields(answer);
      blamed?.focus();
      blamed?.closest("div").scrollIntoView({ block: "nearest" });
      if (!blamed) setText("open-error", capitalized(answer.error));
      return;
    }
    remember("name", byId("host-name").value);
    byId("name").value = byId("host-name").value;
    history.replaceState(null, "", `/t/${answer.table}`);
    byId("lobby").hidden = true;
    joinTable(answer.table, byId("host-name").value);
  });
  byId("lobby").hidden = false;
  byId("host-name").focus();
}
