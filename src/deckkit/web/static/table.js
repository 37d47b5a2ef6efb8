// The connection to one table, and the messages that the player's controls send.

import { isOffered, showControls } from "./controls.js";
import { byId, capitalized, element, onClick, onSubmit, recall, remember, setText, showError, showFault } from "./dom.js";
import { draw, ownPlayer, showOwnHand } from "./felt.js";

const KEYS = { hit: "h", stand: "s", double: "d", split: "p", surrender: "r", insure: "i", decline: "n", hint: "?" };
const FINAL_CLOSE = 4001; // The server's code for a connection that should not be tried again.
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const CLOCK_TICK_MS = 200;

function clearFaults() {
  showError("");
  for (const input of [byId("name"), byId("amount")]) showFault(input, "");
}

function showTable(isShown) {
  for (const id of ["game", "share", "rules"]) byId(id).hidden = !isShown;
}

// Connects to a table and shows it. With a name, it also asks for a seat.
export function joinTable(table, nameToSit) {
  const seatKey = `seat-${table}`;
  let socket;
  let state; // The latest that the server has sent.
  let deadline = null; // When the clock runs out, by performance.now().
  let lastError;
  let retries = 0;

  function send(type, fields = {}) {
    if (socket.readyState !== WebSocket.OPEN) return;
    clearFaults();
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
      byId("leaving").close();
      if (event.code === FINAL_CLOSE) return showClosed();
      byId("game").inert = true;
      showError("the connection dropped; reconnecting…");
      setTimeout(connect, Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** retries));
      retries += 1;
    };
  }

  function showClosed() {
    showError("");
    showTable(false);
    byId("closed").hidden = false;
    byId("retry").hidden = !lastError?.crowded;
    setText("closed-title", lastError?.crowded ? "This table is full" : "This table has closed");
    setText("closed-reason", lastError ? `${capitalized(lastError.message)}.` : "");
    document.title = "Blackjack";
    byId("closed-title").focus();
  }

  function receive(message) {
    if (message.type === "seated") remember(seatKey, message.token);
    if (message.type === "error") showRefusal(message);
    if (message.type === "hint" && message.step === state.step) showHint(message);
    if (message.type === "state") showState(message);
  }

  function showRefusal(error) {
    lastError = error;
    if (error.field) showFault(byId(error.field), error.message);
    else showError(error.message);
  }

  function showHint({ best, values }) {
    const names = state.you.action_names;
    const ranked = Object.entries(values).sort((a, b) => b[1] - a[1])
      .map(([action, value]) => `${names[action]} ${value > 0 ? "+" : ""}${value.toFixed(3)}`);
    setText("advice", `Best: ${names[best]}. Average gain per chip bet: ${ranked.join(", ")}`);
  }

  function showState(next) {
    const hasReconnected = byId("game").inert;
    const isNewStep = next.step !== state?.step || next.you?.name !== state.you?.name || hasReconnected;
    const isNewRound = next.round !== state?.round;
    // A name or a seat that was refused may be free once someone has gone.
    const hasSomeoneLeft = state?.players.some(({ name }) => !next.players.some((player) => player.name === name));
    if (hasSomeoneLeft) showFault(byId("name"), "");
    state = next;
    retries = 0;
    deadline = state.seconds === null ? null : performance.now() + 1000 * state.seconds;
    showTable(true);
    byId("game").inert = false;
    draw(state);
    const hasLostSeat = !state.you && recall(seatKey);
    setText("notice", hasLostSeat ? "Your seat has been given up." : state.you?.notice ?? "");
    showControls(state, isNewStep);
    showClock();
    const concernsYou = isNewRound || state.phase === "over" || state.you?.legal.length > 0;
    if (isNewStep && concernsYou && ownPlayer(state)?.hands.length > 0) showOwnHand();
  }

  function showClock() {
    byId("clock").hidden = deadline === null;
    if (byId("clock").hidden) return;
    const seconds = Math.max(0, (deadline - performance.now()) / 1000);
    byId("time").value = seconds / state.turn_seconds;
    setText("seconds", `${Math.ceil(seconds)} s`);
  }

  listenToActions(send, () => state);
  listenToSeatControls(send, seatKey);
  onClick(byId("retry"), () => location.reload());
  onClick(byId("share"), shareLink);
  byId("rules").open = matchMedia("(min-width: 1000px)").matches;
  setInterval(showClock, CLOCK_TICK_MS);
  connect();
}

// Makes a button and a key for each way to play a hand.
function listenToActions(send, currentState) {
  const act = (action) => (action === "hint" ? send("hint") : send("act", { action }));

  for (const [action, key] of Object.entries(KEYS)) {
    const shortcut = element("kbd", { ariaHidden: "true" }, key.toUpperCase());
    const className = action === "hint" ? "quiet" : "primary";
    const button = element("button", { value: action, className, ariaKeyShortcuts: key }, capitalized(action), shortcut);
    onClick(button, () => act(action));
    byId("actions").append(button);
  }
  document.addEventListener("keydown", (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.repeat || hasModifier || event.target.matches("input, select")) return;
    const action = Object.keys(KEYS).find((action) => KEYS[action] === event.key.toLowerCase());
    if (isOffered(currentState(), action) && !byId("leaving").open) act(action);
  });
}

// Wires up sitting down, betting, the bots and leaving.
function listenToSeatControls(send, seatKey) {
  onSubmit(byId("join"), () => {
    remember("name", byId("name").value);
    send("sit", { name: byId("name").value });
  });
  onSubmit(byId("betting"), () => send("bet", { amount: byId("amount").value }));
  onClick(byId("sit-out"), () => send("bet", { amount: null }));
  for (const input of [byId("name"), byId("amount")]) input.addEventListener("input", () => showFault(input, ""));
  onClick(byId("withdraw"), () => send("withdraw"));
  onClick(byId("rebuy"), () => send("rebuy"));
  onClick(byId("add-bot"), () => send("add_bot", { kind: byId("bot-kind").value }));
  // Every press counts, however quick, and the server picks the bot: this page may be a press behind.
  byId("remove-bot").addEventListener("click", () => send("remove_bot"));
  onClick(byId("leave"), () => byId("leaving").showModal());
  byId("really-leave").addEventListener("click", () => {
    remember(seatKey, "");
    send("leave");
  });
}

async function shareLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    setText("share", "Link copied");
  } catch {
    prompt("Send your friends this link:", location.href); // No clipboard over plain HTTP.
  }
}
