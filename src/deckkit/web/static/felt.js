// Drawing the server's state: the dealer, the seats, the line of status and the statistics.

import { byId, capitalized, edgeText, element, setText } from "./dom.js";

const STATISTICS = ["net", "rounds", "wins", "losses", "pushes", "blackjacks", "busts"];
const OUTCOMES = { push: "tie", charlie: "win", void: "no cards left, bet returned" };
const DEAL_DELAY_MS = 60;
const MOST_DELAYED_CARDS = 8;

// A key for each card of the last drawing, so that only cards which were not there slide in.
let cardsOnTable = new Set();

export const ownPlayer = (state) => state.players.find((player) => player.name === state.you?.name);

function resultText(hand) {
  const outcome = OUTCOMES[hand.outcome] ?? hand.outcome;
  if (hand.net_without_insurance === "0") return outcome;
  return `${outcome} ${hand.net_without_insurance}${hand.bonus ? ` (${hand.bonus})` : ""}`;
}

function describeRound(state, own) {
  const insurance = own.insurance ? ` Insurance: ${own.insurance.net}.` : "";
  return `Dealer has ${state.dealer.total}. You: ${own.hands.map(resultText).join(", ")}.${insurance}`;
}

// Returns the line that says what the table is waiting for, or how the round ended.
function statusText(state) {
  const own = ownPlayer(state);
  if (state.turn !== null && state.turn !== own?.name) return `${state.turn} is playing.`;
  if (state.turn !== null) {
    const hand = own.hands.find((hand) => hand.active);
    const offer = state.phase === "play" ? "" : ` ${capitalized(state.phase)}?`;
    return `Your turn: ${hand.total} against the ${state.dealer.cards[0].name}.${offer}`;
  }
  if (!own) return "The players are betting.";
  if (own.ready) {
    const awaited = state.players.filter((player) => !player.bot && !player.ready).map((player) => player.name);
    const choice = own.bet ? `You bet ${own.bet}.` : "You are sitting out.";
    const who = awaited.length === 1 ? awaited[0] : `${awaited.length} players`;
    return `${choice} Waiting for ${who}.`;
  }
  if (own.hands.length > 0) return describeRound(state, own);
  return state.you.broke ? "You have too few chips to bet." : "Place your bets.";
}

// Makes a result's label, coloured by the sign of its net, such as "+15".
function badge(net, text) {
  const tone = { "+": "won", "-": "lost" }[net[0]] ?? "";
  return element("p", { className: `result ${tone}` }, text);
}

function insuranceNote({ stake, net }) {
  return net === null ? element("p", { className: "stake" }, `insurance ${stake}`) : badge(net, `insurance ${net}`);
}

// Scrolls only as far as it must to show the dealer and the player's own seat.
export function showOwnHand() {
  document.querySelector(".own")?.scrollIntoView({ block: "nearest" });
  byId("dealer").scrollIntoView({ block: "nearest" });
}

// Draws the cards of one state. A card without a code is face down.
class CardDrawer {
  keys = new Set();
  #newCards = 0;

  constructor(round) {
    this.round = round;
  }

  row(owner, cards) {
    const images = cards.map((card, place) => this.#card(owner, card, place));
    return element("div", { className: "cards" }, ...images);
  }

  #card(owner, card, place) {
    const image = card.code
      ? element("img", { className: "card", src: `/cards/${card.code}.svg`, alt: card.name })
      : element("span", { className: "card back", role: "img", ariaLabel: "face-down card" });
    const key = JSON.stringify([this.round, owner, place, card.code]);
    this.keys.add(key);
    if (!cardsOnTable.has(key)) {
      image.classList.add("dealt");
      image.style.animationDelay = `${Math.min(this.#newCards, MOST_DELAYED_CARDS) * DEAL_DELAY_MS}ms`;
      this.#newCards += 1;
    }
    return image;
  }
}

function handElement(player, hand, drawer) {
  const total = element("b", { className: "total" }, hand.total);
  const stake = element("span", { className: "stake" }, `bet ${hand.stake}`);
  return element("div", { className: hand.active ? "hand active" : "hand" },
    drawer.row(player.name, hand.cards),
    element("p", {}, total, " ", stake),
    hand.outcome && badge(hand.net_without_insurance, resultText(hand)),
  );
}

// Returns the line under a player's name.
function plateText(player, isOwn) {
  const notes = [`${player.chips} chips`];
  if (isOwn) notes.push("you");
  if (player.leaving) notes.push("leaving");
  else if (player.absent) notes.push("away");
  if (player.ready) notes.push(player.bet ? `next bet ${player.bet}` : "sitting out");
  return notes.join(" · ");
}

function seatElement(state, player, drawer) {
  const isTurn = player.name === state.turn;
  const isOwn = player.name === state.you?.name;
  const seat = element("li", { className: "seat", ariaCurrent: isTurn ? "true" : null },
    element("div", { className: "hands" },
      ...player.hands.map((hand) => handElement(player, hand, drawer)),
      player.insurance && element("div", { className: "insurance" }, insuranceNote(player.insurance)),
    ),
    element("div", { className: "plate" },
      element("h3", {}, element("bdi", {}, player.name)),
      element("p", {}, plateText(player, isOwn)),
    ),
  );
  seat.classList.toggle("turn", isTurn);
  seat.classList.toggle("own", isOwn);
  return seat;
}

function drawDealer(state, drawer) {
  const { cards, total } = state.dealer;
  const isOver = state.phase === "over";
  const holeCard = {};
  byId("dealer").replaceChildren(
    element("h2", {}, state.shuffled ? "Dealer (just shuffled)" : "Dealer"),
    drawer.row(null, isOver ? cards : [...cards, holeCard]),
    element("p", {}, isOver && cards.length > 0 && element("b", { className: "total" }, total)),
  );
}

function statisticsRow(player) {
  return element("tr", {},
    element("th", { scope: "row" }, element("bdi", {}, player.name)),
    ...STATISTICS.map((name) => element("td", {}, String(player.stats[name]))),
  );
}

export function draw(state) {
  const drawer = new CardDrawer(state.round);
  drawDealer(state, drawer);
  byId("players").replaceChildren(...state.players.map((player) => seatElement(state, player, drawer)));
  cardsOnTable = drawer.keys;

  byId("stats").replaceChildren(...state.players.map(statisticsRow));
  setText("house", `${state.rules_in_words} · ${edgeText(state.edge)} with best play`);
  setText("status", statusText(state));
  document.title = state.you?.legal.length ? "Your turn · Blackjack" : "Blackjack";
}
