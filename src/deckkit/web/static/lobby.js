// Choosing a game and its rules, and opening a table. The server checks every rule.

import { byId, capitalized, element, showFault, update } from "./dom.js";
import { recallName, recentTables, rememberName, rememberToken } from "./memory.js";
import { joinTable } from "./table.js";

const UNREACHABLE = { message: "the server cannot be reached; check your connection and try again" };
const TYPING_PAUSE_MS = 400;

const ruleInputs = () => [...byId("fields").querySelectorAll("[name]")];
const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);

function inputFor({ name, type, choices, example }, value) {
  const shared = { name, "aria-describedby": `rule-${name}-error` };
  if (type === "checkbox") return element("input", { ...shared, type, checked: value });
  if (type === "textarea") return element("textarea", { ...shared, rows: 4, placeholder: example }, value);
  if (type === "text") return element("input", { ...shared, value, placeholder: example });
  const options = choices.map(([choice, words]) =>
    element("option", { value: choice, selected: choice === value }, capitalized(words)));
  return element("select", shared, options);
}

// Makes one rule's part of the form: its label, its input, what it means and a place for a refusal.
function ruleField(field, value) {
  return element("div", { class: "field" },
    element("label", {}, capitalized(field.label), inputFor(field, value)),
    element("p", { class: "help" }, field.help),
    element("p", { id: `rule-${field.name}-error`, class: "fault", role: "alert" }),
  );
}

// Returns the server's answer. A failure is { error }, which names a field if one is at fault.
async function ask(path, question) {
  try {
    const response = await fetch(path, question && { method: "POST", body: JSON.stringify(question) });
    return await response.json();
  } catch {
    return { error: UNREACHABLE };
  }
}

const chosenName = () => byId("games").querySelector(":checked").value;
const chosen = () => ({
  game: chosenName(),
  rules: Object.fromEntries(ruleInputs().map((input) => [input.name, valueOf(input)])),
});

// Shows a summary of the rules, or else what is wrong. Returns the rule at fault, if there is one.
function showAnswer({ summary, error }) {
  for (const input of ruleInputs()) showFault(input, input.name === error?.field ? error.message : "");
  update(byId("summary"), capitalized(error?.message ?? summary ?? ""));
  byId("summary").classList.toggle("fault", Boolean(error));
  return ruleInputs().find((input) => input.name === error?.field);
}

// Numbers the requests, so that a slow answer cannot replace the answer to a later one.
let latestQuestion = 0;
let typingTimer;

function summariseAfter(pause) {
  const question = ++latestQuestion;
  clearTimeout(typingTimer);
  showAnswer({ summary: "…" });
  typingTimer = setTimeout(async () => {
    const answer = await ask("/api/summary", chosen());
    if (question === latestQuestion) showAnswer(answer);
  }, pause);
}

function showPreset(game) {
  const values = game.presets[byId("preset").value];
  byId("fields").replaceChildren(...game.fields.map((field) => ruleField(field, values[field.name])));
  summariseAfter(0);
}

function showGame(game) {
  const names = Object.keys(game.presets);
  const options = names.map((name) => element("option", { value: name }, capitalized(name.replaceAll("-", " "))));
  byId("preset").replaceChildren(...options);
  byId("preset").disabled = names.length < 2;
  byId("changes").hidden = game.fields.length === 0;
  showPreset(game);
}

let isOpening = false;

async function openTable() {
  if (isOpening) return;
  isOpening = true;
  const name = byId("host-name").value;
  const { table, token, error } = await ask("/api/tables", { ...chosen(), name });
  isOpening = false;
  if (error?.field === "name") {
    showFault(byId("host-name"), error.message);
    byId("host-name").focus();
  } else if (error) {
    latestQuestion += 1;
    const blamed = showAnswer({ error });
    if (blamed) byId("changes").open = true;
    blamed?.focus();
  } else {
    rememberName(name);
    rememberToken(table, token);
    history.replaceState(null, "", `/t/${table}`);
    byId("lobby").hidden = true;
    joinTable(table);
  }
}

function showRecentTables() {
  const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const links = recentTables().map(({ table, title, time }) =>
    element("li", {}, element("a", { href: `/t/${table}` }, `${title}, ${when(time)}`)));
  byId("recent").querySelector("ul").replaceChildren(...links);
  byId("recent").hidden = links.length === 0;
}

export async function openLobby() {
  const { games, error } = await ask("/api/games");
  byId("lobby").hidden = false;
  if (error) return showAnswer({ error });
  const chosenGame = () => games.find((game) => game.name === chosenName());
  byId("games").replaceChildren(...games.map((game, place) =>
    element("label", {}, element("input", { type: "radio", name: "game", value: game.name, checked: place === 0 }), game.title)));
  byId("games").addEventListener("change", () => showGame(chosenGame()));
  byId("preset").addEventListener("change", () => showPreset(chosenGame()));
  byId("fields").addEventListener("input", () => summariseAfter(TYPING_PAUSE_MS));
  byId("host-name").addEventListener("input", () => showFault(byId("host-name"), ""));
  byId("host-name").value = recallName();
  byId("open").addEventListener("submit", (event) => {
    event.preventDefault();
    openTable();
  });
  showGame(chosenGame());
  showRecentTables();
}
