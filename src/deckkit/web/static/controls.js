// Which controls a player is offered, and where the keyboard's focus goes when they change.

import { byId, capitalized, isUsable, setText, showFault } from "./dom.js";
import { ownPlayer } from "./felt.js";

// The id of the control that was next to be used when the last state was shown.
let lastDueId = "";

// Whether the player may take an action now. A hint is offered whenever any action is.
export function isOffered(state, action) {
  const legal = state?.you?.legal ?? [];
  return action === "hint" ? legal.length > 0 : legal.includes(action);
}

export function showControls(state, isNewStep) {
  const focused = document.activeElement;
  const { you } = state;
  byId("join").hidden = Boolean(you) || !state.free_seats;
  byId("full").hidden = Boolean(you) || state.free_seats > 0;
  byId("betting").hidden = !you || state.phase !== "over";
  if (!byId("betting").hidden) showBetting(you, ownPlayer(state));
  byId("seating").hidden = !you;
  byId("add-bot").disabled = !state.free_seats;
  setText("add-bot", state.free_seats ? "Add bot" : "Table is full");
  byId("remove-bot").disabled = !state.players.some((player) => player.bot && !player.leaving);
  byId("actions").hidden = !you?.legal.length;
  for (const button of byId("actions").children) {
    button.hidden = !isOffered(state, button.value);
    button.firstChild.textContent = capitalized(you?.action_names[button.value] ?? button.value);
  }
  setText("offer", you?.offer ?? "");
  if (isNewStep) setText("advice", "");
  for (const input of [byId("name"), byId("amount")]) {
    if (!isUsable(input)) showFault(input, "");
  }
  moveFocus(focused, isNewStep);
}

function showBetting(you, own) {
  byId("stake").hidden = you.broke;
  byId("amount").disabled = you.broke;
  byId("bet").hidden = you.broke;
  byId("bet").disabled = you.broke;
  byId("rebuy").hidden = !you.broke;
  byId("withdraw").hidden = !own.bet;
  byId("sit-out").hidden = you.ready && !own.bet;
  setText("bet", own.bet ? "Change bet" : "Bet");
  if (!you.broke && !byId("amount").value && document.activeElement !== byId("amount")) {
    byId("amount").value = own.bet ?? you.first_bet;
  }
}

// Puts the focus on the control to use next, unless the player has put it somewhere that still works.
function moveFocus(focused, isNewStep) {
  // The group of actions takes the focus, not a button, so that a repeated Enter cannot hit. A bet
  // box would raise a phone's keyboard every round, so there its button takes it.
  const next = ["name", "bet", "rebuy", "actions", "controls"].map(byId).find(isUsable);
  const hasChanged = next.id !== lastDueId;
  lastDueId = next.id;

  const isOnNoControl = focused === document.body || focused === byId("controls");
  const isGone = !isOnNoControl && !isUsable(focused);
  const isDue = hasChanged || (isNewStep && next !== byId("name")); // A watcher is asked only once.
  const isOnOldAction = isNewStep && byId("actions").contains(focused);
  if (isGone && byId("seating").contains(focused) && !byId("seating").hidden) {
    ["add-bot", "remove-bot", "leave"].map(byId).find(isUsable).focus({ preventScroll: true });
  } else if (isGone || (isOnNoControl && isDue) || isOnOldAction) {
    next.focus({ preventScroll: true });
  }
}
