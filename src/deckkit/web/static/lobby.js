// Choosing house rules and opening a table. The server checks every rule.

import { $, edgeText, el, onSubmit, remember, sentence, setText, showFault } from "./dom.js";

const CHOICES = {
  double_on: { any: "Any two cards", "9-11": "Hard 9 to 11", "10-11": "Hard 10 or 11", none: "None" },
  surrender: { none: "Not allowed", late: "Unless the dealer has blackjack", early: "Even against a blackjack" },
};
const UNREACHABLE = "the server cannot be reached; check your connection and try again";

const inputs = () => [...$("fields").querySelectorAll("[name]")];

function field(name, label, value) {
  const input = name in CHOICES
    ? el("select", { name }, ...Object.entries(CHOICES[name]).map(([value, text]) => el("option", { value }, text)))
    : el("input", { name, type: typeof value === "boolean" ? "checkbox" : "text" });
  input[input.type === "checkbox" ? "checked" : "value"] = value;
  input.setAttribute("aria-describedby", `${name}-error`);
  return el("div", {},
    el("label", {}, sentence(label), input),
    el("p", { id: `${name}-error`, className: "fault", role: "alert" }),
  );
}

// Sends the rules in the form. A failure comes back as { error }, with a field if one is at fault.
async function post(path) {
  const rules = inputs().map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value.trim() || "none"]);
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
  if (blamed) $("changes").open = true;
  return blamed;
}

let latestQuestion = 0;
async function showEdge() {
  const question = ++latestQuestion;
  setText("open-error", "");
  setText("edge", "Working out the house edge…");
  const answer = await post("/api/edge");
  if (question !== latestQuestion) return;
  if (markFields(answer)) setText("edge", "Correct the marked rule to see the house edge.");
  else if (answer.error) setText("edge", sentence(answer.error));
  else setText("edge", `${answer.rules_in_words}: ${edgeText(answer.edge)} with best play`);
}

export function openLobby({ presets, labels }, joinTable) {
  const choose = () => {
    const rules = Object.entries(presets[$("preset").value]);
    $("fields").replaceChildren(...rules.map(([name, value]) => field(name, labels[name], value)));
    showEdge();
  };
  $("preset").append(...Object.keys(presets).map((name) => el("option", { value: name }, sentence(name.replaceAll("-", " ")))));
  $("preset").addEventListener("change", choose);
  $("fields").addEventListener("change", showEdge);
  $("fields").addEventListener("input", (event) => showFault(event.target, ""));
  choose();

  let isOpening = false;
  onSubmit($("open"), async () => {
    if (isOpening) return;
    isOpening = true;
    setText("open-error", "");
    const answer = await post("/api/tables");
    if (answer.error) {
      isOpening = false;
      const blamed = markFields(answer);
      blamed?.focus();
      blamed?.closest("div").scrollIntoView({ block: "nearest" });
      if (!blamed) setText("open-error", sentence(answer.error));
      return;
    }
    remember("name", $("host-name").value);
    $("name").value = $("host-name").value;
    history.replaceState(null, "", `/t/${answer.table}`);
    $("lobby").hidden = true;
    joinTable(answer.table, $("host-name").value);
  });
  $("lobby").hidden = false;
  $("host-name").focus();
}
