// The connection to one table, and the player's controls.

import { $, el, onClick, onSubmit, recall, remember, sentence, setText, showError } from "./dom.js";
import { draw } from "./felt.js";

const KEYS = { hit: "h", stand: "s", double: "d", split: "p", surrender: "r", insure: "i", decline: "n", hint: "?" };
const FINAL_CLOSE = 4001;

export function joinTable(table, nameToSit) {
  let socket, state, deadline, retries = 0;

  function send(type, fields = {}) {
    if (socket.readyState !== WebSocket.OPEN) return;
    showError("");
    socket.send(JSON.stringify({ type, step: state?.step, ...fields }));
  }

  function connect() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/${table}`);
    socket.onopen = () => {
      send("hello", { token: recall(`seat-${table}`) });
      if (nameToSit) send("sit", { name: nameToSit });
      nameToSit = null;
    };
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      $("game").inert = true;
      if (event.code === FINAL_CLOSE) return;
      showError("the connection dropped; reconnecting…");
      setTimeout(connect, Math.min(5000, 250 * 2 ** retries++));
    };
  }

  function receive(message) {
    if (message.type === "seated") remember(`seat-${table}`, message.token);
    if (message.type === "error") showError(message.message);
    if (message.type === "hint" && message.step === state.step) {
      const values = Object.entries(message.values).sort((a, b) => b[1] - a[1])
        .map(([action, value]) => `${action} ${value > 0 ? "+" : ""}${value.toFixed(3)}`);
      setText("advice", `Best: ${message.best}. For a bet of 1: ${values.join(", ")}`);
    }
    if (message.type === "state") {
      const isNewStep = message.step !== state?.step || message.you?.name !== state.you?.name;
      state = message;
      retries = 0;
      deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
      $("game").hidden = $("game").inert = $("share").hidden = false;
      draw(state);
      showControls(isNewStep);
      showClock();
    }
  }

  function showControls(isNewStep) {
    const { you } = state;
    const wasInControls = document.activeElement === document.body || !document.activeElement.offsetParent || $("controls").contains(document.activeElement);
    const isBetting = you && state.phase === "over" && !you.ready;
    $("join").hidden = Boolean(you) || !state.free_seats;
    $("betting").hidden = !isBetting || you.broke;
    $("rebuy").hidden = !you?.broke;
    $("seating").hidden = !you;
    $("add-bot").disabled = !state.free_seats;
    $("remove-bot").disabled = !state.players.some((player) => player.bot);
    $("actions").hidden = !you?.legal.length;
    for (const button of $("actions").children) button.hidden = !isOffered(button.value);
    if (you && !$("amount").value) $("amount").value = you.first_bet;
    if (!isNewStep) return;
    setText("advice", "");
    document.querySelector(".turn")?.scrollIntoView({ block: "nearest" });
    // The group takes the focus, not a button, so that a repeated Enter cannot hit. A bet box
    // would raise a phone's keyboard every round, so there its button takes it.
    const next = [$("name"), $("betting").querySelector("button"), $("rebuy"), $("actions")];
    if (wasInControls) next.find((node) => node.offsetParent)?.focus({ preventScroll: true });
  }

  function showClock() {
    $("clock").hidden = deadline === null || deadline === undefined;
    if ($("clock").hidden) return;
    const seconds = Math.max(0, (deadline - performance.now()) / 1000);
    $("time").value = seconds / state.turn_seconds;
    setText("seconds", `${Math.ceil(seconds)} s`);
  }

  const isOffered = (action) => state?.you?.legal.length && [...state.you.legal, "hint"].includes(action);
  const act = (action) => (action === "hint" ? send("hint") : send("act", { action }));

  Object.assign($("actions"), { tabIndex: -1, role: "group", ariaLabel: "Actions" });
  for (const [action, key] of Object.entries(KEYS)) {
    const shortcut = el("kbd", { ariaHidden: "true" }, key.toUpperCase());
    const className = action === "hint" ? "quiet" : "primary";
    const button = el("button", { value: action, className, ariaKeyShortcuts: key }, sentence(action), shortcut);
    onClick(button, () => act(action));
    $("actions").append(button);
  }
  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    const action = Object.keys(KEYS).find((action) => KEYS[action] === event.key.toLowerCase());
    if (isOffered(action)) act(action);
  });
  onSubmit($("join"), () => {
    remember("name", $("name").value);
    send("sit", { name: $("name").value });
  });
  onSubmit($("betting"), () => send("bet", { amount: $("amount").value }));
  onClick($("sit-out"), () => send("bet", { amount: null }));
  onClick($("rebuy"), () => send("rebuy"));
  onClick($("add-bot"), () => send("add_bot", { kind: $("bot-kind").value }));
  onClick($("remove-bot"), () => send("remove_bot", { name: state.players.findLast((player) => player.bot).name }));
  onClick($("leave"), () => send("leave"));
  onClick($("share"), async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      setText("share", "Link copied");
    } catch {
      prompt("Send your friends this link:", location.href); // No clipboard over plain HTTP.
    }
  });
  setInterval(showClock, 200);
  connect();
}
