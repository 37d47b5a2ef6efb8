// Choosing house rules and opening a table. The server checks every rule.

import { $, edgeText, el, onSubmit, remember, sentence, setText, showError } from "./dom.js";

const CHOICES = { double_on: ["any", "9-11", "10-11", "none"], surrender: ["none", "late", "early"] };
const words = (name) => sentence(name.replaceAll(/[_-]/g, " "));

function field(name, value) {
  const input = name in CHOICES
    ? el("select", { name }, ...CHOICES[name].map((choice) => el("option", {}, choice)))
    : el("input", { name, type: typeof value === "boolean" ? "checkbox" : "text" });
  input[input.type === "checkbox" ? "checked" : "value"] = value;
  return el("label", {}, words(name), input);
}

async function post(path) {
  const inputs = [...$("fields").querySelectorAll("[name]")];
  const rules = inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value.trim() || "none"]);
  const response = await fetch(path, { method: "POST", body: JSON.stringify(Object.fromEntries(rules)) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

let latestQuestion = 0;
async function showEdge() {
  const question = ++latestQuestion;
  setText("edge", "Working out the house edge…");
  const text = await post("/api/edge").then(
    ({ rules, edge }) => `${rules}: ${edgeText(edge)} with best play`,
    (error) => sentence(error.message),
  );
  if (question === latestQuestion) setText("edge", text);
}

export function openLobby(presets, joinTable) {
  const choose = () => {
    $("fields").replaceChildren(...Object.entries(presets[$("preset").value]).map((pair) => field(...pair)));
    showEdge();
  };
  $("preset").append(...Object.keys(presets).map((name) => el("option", { value: name }, words(name))));
  $("preset").addEventListener("change", choose);
  $("fields").addEventListener("change", showEdge);
  choose();

  let isOpening = false;
  onSubmit($("open"), async () => {
    if (isOpening) return;
    isOpening = true;
    try {
      const { table } = await post("/api/tables");
      remember("name", $("host-name").value);
      history.replaceState(null, "", `/t/${table}`);
      $("lobby").hidden = true;
      joinTable(table, $("host-name").value);
    } catch (error) {
      showError(error.message);
      isOpening = false;
    }
  });
  $("lobby").hidden = false;
  $("host-name").focus();
}
