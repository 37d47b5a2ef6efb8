// A table in the page: what it knows, what each control does, and where the focus goes.

import { sentence } from "./cards.js";
import { connect } from "./connection.js";
import { byId, capitalized, element, isReady, update } from "./dom.js";
import { allowDragging } from "./dragging.js";
import { drawFelt } from "./felt.js";
import { rememberName, rememberTable } from "./memory.js";
import { controlsFor } from "./moves.js";
import { announce, drawAbout, drawPanels, newsOf, say, statusText } from "./panels.js";
import { Picking } from "./picking.js";

const CLOCK_TICK_MS = 250;
// When a press brings up other buttons they wait this long, or a double tap would press one.
const SETTLING_MS = 350;
const MOST_BUTTONS_TO_SCROLL = 4;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const table = {
  about: null,
  state: null, // The latest that the server has sent.
  picking: null,
  hint: null,
  error: "",
  amount: null, // For a choice that takes one.
  needsMenu: false, // Whether this turn's buttons would not fit.
  sideBets: {},
};
let sendNow;
let isConnected = false;
let isAnswerDue = false; // Whether a move has been sent, and not yet answered.
let wantsToLeave = false; // It is sent again after a drop, until the server has done it.
let pressedAt = -Infinity;
let settlesAt = 0;
let lastLabels = "";
let deadline = null; // When the clock runs out, by performance.now().

const isBusy = () => !isConnected || isAnswerDue;

function send(type, fields = {}) {
  table.error = "";
  sendNow({ type, step: table.state.step, ...fields });
}

function move(type, fields) {
  if (isBusy()) return;
  send(type, fields);
  isAnswerDue = true;
  draw();
}

const act = (action) => move("act", { action });

function wager() {
  const [main] = table.about.wager_fields;
  return main ? { [main.name]: byId("wager").value, ...table.sideBets } : {};
}

const HANDLERS = {
  act: (control) => act(control.dataset.action),
  chosen: () => act(byId("choice").value),
  undo: () => move("undo"),
  clear: () => table.picking.clear(),
  size: (control) => setAmount(control.dataset.size),
  ready: () => send("ready", { wager: wager() }),
  withdraw: () => send("withdraw"),
  "sit out": () => send("ready", { wager: null }),
  "buy in": () => send("buy_in"),
  "side bets": () => byId("side-bets").showModal(),
  seating: () => byId("seating").showModal(),
  move: (control) => send("move", { seat: Number(control.dataset.seat) }),
  "send away": (control) => send("send_away", { name: table.state.seats[control.dataset.seat].player.name }),
  sit: () => {
    rememberName(byId("name").value);
    send("sit", { name: byId("name").value });
  },
};

function setAmount(amount) {
  table.amount = amount;
  for (const input of document.querySelectorAll("[data-sets]")) if (input.value !== amount) input.value = amount;
}

// Drawing

function drawControls() {
  const controls = controlsFor(table);
  const labels = controls.map((control) => control.dataset.key).join();
  const now = performance.now();
  if (labels !== lastLabels && now - pressedAt < SETTLING_MS && table.state.seats.length > 1) {
    settlesAt = pressedAt + SETTLING_MS;
    setTimeout(draw, settlesAt - now + 1);
  }
  lastLabels = labels;
  if (isBusy() || now < settlesAt) {
    for (const control of controls) if (control.matches("button")) control.ariaDisabled = "true";
  }
  const moves = byId("moves");
  update(moves, controls);
  if (!table.needsMenu && table.picking.byButton.length > MOST_BUTTONS_TO_SCROLL && moves.scrollHeight > moves.clientHeight + 4) {
    table.needsMenu = true;
    drawControls();
  }
  byId("hint").ariaDisabled = table.state.you?.choices.length && !isBusy() ? null : "true";
}

// Tells the last of some lines, and as many before it as fit.
function drawNews({ lines, tone }) {
  const telling = byId("telling");
  for (let count = lines.length; count >= Math.min(1, lines.length); count -= 1) {
    update(byId("news"), element("span", { class: tone }, sentence(lines.slice(-count).join(" "))));
    if (telling.scrollHeight <= telling.clientHeight + 1) break;
  }
}

function draw() {
  const { state, about } = table;
  const news = isConnected ? newsOf(table) : { lines: ["The connection dropped. Reconnecting…"], tone: "fault" };
  byId("game").classList.toggle("busy", isBusy());
  byId("game").classList.toggle("alone", state.seats.length === 1);
  update(byId("status"), sentence(statusText(table)));
  drawNews(news);
  drawControls();
  drawFelt(table);
  drawPanels(table);
  drawClock();
  document.title = state.you?.choices.length && state.seats.length > 1 ? `Your turn · ${about.title}` : about.title;
  keepFocus();
}

function drawClock() {
  update(byId("clock"), deadline !== null && `${Math.ceil(Math.max(0, deadline - performance.now()) / 1000)} s`);
}

// When the focus has nowhere to be, gives it to the button that starts a round, or else to the group
// of moves. A move's own button never gets it unasked, so that a repeated Enter cannot play.
function keepFocus() {
  if (![document.body, byId("bar")].includes(document.activeElement)) return;
  const starter = table.state.turn === null && table.state.you && byId("moves").querySelector("[type=submit]");
  (starter || byId("bar")).focus({ preventScroll: true });
}

// The server's messages

function showState(state) {
  const before = table.state;
  if (state.step !== before?.step || state.you?.seat !== before.you?.seat || !isConnected) {
    Object.assign(table, { picking: new Picking(state), hint: null, amount: null, needsMenu: false, error: "" });
    isAnswerDue = false;
    if (state.you?.choices.length && byId("moves").contains(document.activeElement) && before?.turn === null) byId("bar").focus();
  }
  if (before) announce(state.log, before.round === state.round ? before.log : []);
  if (before?.you && !state.you && !wantsToLeave) table.error = "your seat has been given up";
  table.state = state;
  isConnected = true;
  wantsToLeave &&= Boolean(state.you);
  if (wantsToLeave) send("leave");
  if (!before && state.you && state.seats.length === 1 && state.round === 0) send("ready");
  deadline = state.seconds ? performance.now() + 1000 * state.seconds : null;
  byId("game").hidden = byId("menu").hidden = false;
}

function receive(name, message) {
  if (message.type === "about") drawAbout((table.about = message));
  if (message.type === "seated") rememberTable(name, table.about.title);
  if (message.type === "state") showState(message);
  if (message.type === "hint" && message.step === table.state.step) {
    table.hint = message;
    say(message.text);
  }
  if (message.type === "error") {
    table.error = message.message;
    isAnswerDue = wantsToLeave = false;
    say(message.message);
  }
  if (table.state) draw();
}

function showClosed(name, { message }) {
  if (message.includes("no such table")) rememberTable(name, null);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("game").hidden = byId("menu").hidden = true;
  byId("closed").hidden = false;
  update(byId("closed-reason"), `${capitalized(message)}.`);
  byId("closed-title").focus();
}

// The player's input

function tapFelt(event) {
  const control = event.target.closest("button");
  if (!control || isBusy()) return;
  if (control.dataset.action) return act(control.dataset.action);
  // The second click of a double click would fall on whichever card has moved under it.
  if (event.detail > 1 && table.picking.count === 0) return;
  const { key, card } = control.parentElement.dataset;
  const choice = table.picking.toggle(key, card);
  if (choice) return act(choice.text);
  draw();
  const isByKeyboard = event.detail === 0;
  if (isByKeyboard && table.picking.count && !table.picking.canTakeMore) byId("moves").querySelector(".primary").focus();
}

function press(event) {
  const control = event.target.closest("[data-does]");
  if (!control) return;
  event.preventDefault(); // The form is never sent.
  if (!isReady(control)) return;
  if (control.closest("#moves") && !["size", "clear", "side bets"].includes(control.dataset.does)) pressedAt = performance.now();
  HANDLERS[control.dataset.does](control);
  draw();
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.target.matches("input, select") || !table.state) return;
  const controls = [...document.querySelectorAll("#felt button, #moves button, #moves select")].filter(isReady);
  if (event.key in ARROWS && controls.length > 0) {
    const place = controls.indexOf(document.activeElement);
    const step = ARROWS[event.key];
    controls.at((place < 0 ? Math.min(step, 0) : place + step) % controls.length).focus();
    event.preventDefault();
  } else if (event.key === "Escape") {
    table.picking.clear();
    draw();
  } else if (!event.repeat) {
    const shortcuts = [...byId("bar").querySelectorAll("[aria-keyshortcuts]")];
    shortcuts.find((control) => control.getAttribute("aria-keyshortcuts") === event.key.toLowerCase())?.click();
  }
}

async function shareLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    byId("share").classList.add("done");
    say("The link is copied.");
  } catch {
    prompt("Send your friends this link:", location.href); // No clipboard over plain HTTP.
  }
}

function listen() {
  const onPress = (id, handler) => byId(id).addEventListener("click", () => isReady(byId(id)) && handler());
  for (const dialog of document.querySelectorAll("dialog:not(#leaving)")) {
    dialog.prepend(element("form", { method: "dialog", class: "closer" }, element("button", { class: "quiet" }, "Close")));
  }
  for (const opener of byId("menu").children) opener.addEventListener("click", () => byId(opener.dataset.opens).showModal());
  byId("felt").addEventListener("click", tapFelt);
  allowDragging(byId("felt"), (card) => table.picking.choicesWith(card), (choice) => act(choice.text));
  document.addEventListener("click", press);
  document.addEventListener("keydown", pressKey);
  byId("moves").addEventListener("submit", (event) => event.preventDefault());
  byId("moves").addEventListener("input", ({ target }) => {
    table.error = "";
    if (target.dataset.sets) setAmount(target.value);
    draw();
  });
  byId("side-fields").addEventListener("input", ({ target }) => {
    table.sideBets[target.name] = target.value.trim();
    draw();
  });
  onPress("hint", () => send("hint"));
  onPress("add-bot", () => send("add_bot", { kind: byId("bot-kind").value }));
  onPress("share", shareLink);
  onPress("retry", () => location.reload());
  onPress("leave", () => byId("leaving").showModal());
  onPress("really-leave", () => {
    byId("seating").close();
    wantsToLeave = true;
    send("leave");
  });
  addEventListener("resize", () => table.state && draw());
  setInterval(drawClock, CLOCK_TICK_MS);
}

export function joinTable(name) {
  listen();
  sendNow = connect(name, {
    onMessage: (message) => receive(name, message),
    onEnd: (error) => showClosed(name, error),
    onDrop: () => {
      isConnected = false;
      if (table.state) draw();
    },
  });
}
