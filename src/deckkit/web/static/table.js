// The connection to one table, and the messages that the player's controls send.

import { isOffered, showControls } from "./controls.js";
import { $, el, onClick, onSubmit, recall, remember, sentence, setText, showError, showFault } from "./dom.js";
import { draw, ownPlayer, showOwnHand } from "./felt.js";

const KEYS = { hit: "h", stand: "s", double: "d", split: "p", surrender: "r", insure: "i", decline: "n", hint: "?" };
const FINAL_CLOSE = 4001;

export function joinTable(table, nameToSit) {
  const seatKey = `seat-${table}`;
  let socket, state, deadline, lastError, retries = 0;

  function send(type, fields = {}) {
    if (socket.readyState !== WebSocket.OPEN) return;
    showError("");
    for (const input of [$("name"), $("amount")]) showFault(input, "");
    socket.send(JSON.stringify({ type, step: state?.step, ...fields }));
  }

  function connect() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/${table}`);
    socket.onopen = () => {
      send("hello", { token: recall(seatKey) });
      if (nameToSit) send("sit", { name: nameToSit });
      nameToSit = null;
    };
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      $("leaving").close();
      if (event.code === FINAL_CLOSE) return showClosed();
      $("game").inert = true;
      showError("the connection dropped; reconnecting…");
      setTimeout(connect, Math.min(5000, 250 * 2 ** retries++));
    };
  }

  function showClosed() {
    showError("");
    $("game").hidden = $("share").hidden = $("rules").hidden = true;
    $("closed").hidden = false;
    $("retry").hidden = !lastError?.crowded;
    setText("closed-title", lastError?.crowded ? "This table is full" : "This table has closed");
    setText("closed-reason", lastError ? `${sentence(lastError.message)}.` : "");
    document.title = "Blackjack";
    $("closed-title").focus();
  }

  function receive(message) {
    if (message.type === "seated") remember(seatKey, message.token);
    if (message.type === "error") showRefusal(message);
    if (message.type === "hint" && message.step === state.step) showHint(message);
    if (message.type === "state") showState(message);
  }

  function showRefusal(error) {
    lastError = error;
    if (error.field) showFault($(error.field), error.message);
    else showError(error.message);
  }

  function showHint({ best, values }) {
    const ranked = Object.entries(values).sort((a, b) => b[1] - a[1])
      .map(([action, value]) => `${action} ${value > 0 ? "+" : ""}${value.toFixed(3)}`);
    setText("advice", `Best: ${best}. Average gain per chip bet: ${ranked.join(", ")}`);
  }

  function showState(next) {
    const isNewStep = next.step !== state?.step || next.you?.name !== state.you?.name || $("game").inert;
    const isNewRound = next.round !== state?.round;
    // A name or a seat that was refused may be free once someone has gone.
    const hasSomeoneLeft = state?.players.some(({ name }) => !next.players.some((player) => player.name === name));
    if (hasSomeoneLeft) showFault($("name"), "");
    state = next;
    retries = 0;
    deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
    $("game").hidden = $("game").inert = $("share").hidden = $("rules").hidden = false;
    draw(state);
    const hasLostSeat = !state.you && recall(seatKey);
    setText("notice", hasLostSeat ? "Your seat has been given up." : state.you?.notice ?? "");
    showControls(state, isNewStep);
    showClock();
    const concernsYou = isNewRound || state.phase === "over" || state.you?.legal.length > 0;
    if (isNewStep && concernsYou && ownPlayer(state)?.hands.length > 0) showOwnHand();
  }

  function showClock() {
    $("clock").hidden = deadline === null || deadline === undefined;
    if ($("clock").hidden) return;
    const seconds = Math.max(0, (deadline - performance.now()) / 1000);
    $("time").value = seconds / state.turn_seconds;
    setText("seconds", `${Math.ceil(seconds)} s`);
  }

  const act = (action) => (action === "hint" ? send("hint") : send("act", { action }));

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
    if (isOffered(state, action) && !$("leaving").open) act(action);
  });
  onSubmit($("join"), () => {
    remember("name", $("name").value);
    send("sit", { name: $("name").value });
  });
  onSubmit($("betting"), () => send("bet", { amount: $("amount").value }));
  onClick($("sit-out"), () => send("bet", { amount: null }));
  for (const input of [$("name"), $("amount")]) input.addEventListener("input", () => showFault(input, ""));
  onClick($("withdraw"), () => send("withdraw"));
  onClick($("rebuy"), () => send("rebuy"));
  onClick($("add-bot"), () => send("add_bot", { kind: $("bot-kind").value }));
  // Every press counts, however quick, and the server picks the bot: this page may be a press behind.
  $("remove-bot").addEventListener("click", () => send("remove_bot"));
  onClick($("leave"), () => $("leaving").showModal());
  $("really-leave").addEventListener("click", () => {
    remember(seatKey, "");
    send("leave");
  });
  onClick($("retry"), () => location.reload());
  onClick($("share"), async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      setText("share", "Link copied");
    } catch {
      prompt("Send your friends this link:", location.href); // No clipboard over plain HTTP.
    }
  });
  $("rules").open = matchMedia("(min-width: 1000px)").matches;
  setInterval(showClock, 200);
  connect();
}
