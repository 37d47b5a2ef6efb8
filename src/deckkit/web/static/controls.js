// Which controls a player is offered, and where the keyboard's focus goes when they change.

import { $, isUsable, setText, showFault } from "./dom.js";
import { ownPlayer } from "./felt.js";

let shownBefore = "";

export const isOffered = (state, action) => state?.you?.legal.length > 0 && [...state.you.legal, "hint"].includes(action);

export function showControls(state, isNewStep) {
  const focused = document.activeElement;
  const { you } = state;
  $("join").hidden = Boolean(you) || !state.free_seats;
  $("full").hidden = Boolean(you) || state.free_seats > 0;
  $("betting").hidden = !you || state.phase !== "over";
  if (!$("betting").hidden) showBetting(you, ownPlayer(state));
  $("seating").hidden = !you;
  $("add-bot").disabled = !state.free_seats;
  setText("add-bot", state.free_seats ? "Add bot" : "Table is full");
  $("remove-bot").disabled = !state.players.some((player) => player.bot && !player.leaving);
  $("actions").hidden = !you?.legal.length;
  for (const button of $("actions").children) button.hidden = !isOffered(state, button.value);
  setText("offer", you?.offer ?? "");
  if (isNewStep) setText("advice", "");
  for (const input of [$("name"), $("amount")]) {
    if (!isUsable(input)) showFault(input, "");
  }
  moveFocus(focused, isNewStep);
}

function showBetting(you, own) {
  $("stake").hidden = $("bet").hidden = $("amount").disabled = $("bet").disabled = you.broke;
  $("rebuy").hidden = !you.broke;
  $("withdraw").hidden = !own.bet;
  $("sit-out").hidden = you.ready && !own.bet;
  setText("bet", own.bet ? "Change bet" : "Bet");
  if (!you.broke && !$("amount").value && document.activeElement !== $("amount")) {
    $("amount").value = own.bet ?? you.first_bet;
  }
}

function moveFocus(focused, isNewStep) {
  // The group of actions takes the focus, not a button, so that a repeated Enter cannot hit. A bet
  // box would raise a phone's keyboard every round, so there its button takes it.
  const next = ["name", "bet", "rebuy", "actions", "controls"].map($).find(isUsable);
  const hasChanged = next.id !== shownBefore;
  shownBefore = next.id;

  const isAdrift = focused === document.body || focused === $("controls");
  const isGone = !isAdrift && !isUsable(focused);
  const isDue = hasChanged || (isNewStep && next !== $("name")); // A watcher is asked only once.
  if (isGone && $("seating").contains(focused) && !$("seating").hidden) {
    ["add-bot", "remove-bot", "leave"].map($).find(isUsable).focus({ preventScroll: true });
  } else if (isGone || (isAdrift && isDue) || (isNewStep && $("actions").contains(focused))) {
    next.focus({ preventScroll: true });
  }
}
