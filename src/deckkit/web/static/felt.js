// Drawing the server's state.

import { $, edgeText, el, sentence, setText } from "./dom.js";

const COUNTS = ["net", "rounds", "wins", "losses", "pushes", "blackjacks", "busts"];
const OUTCOMES = { push: "tie", charlie: "win", void: "no cards left, bet returned" };
let onTable = new Set();

export const ownPlayer = (state) => state.players.find((player) => player.name === state.you?.name);

function resultText(hand) {
  const outcome = OUTCOMES[hand.outcome] ?? hand.outcome;
  return hand.net_without_insurance === "0" ? outcome : `${outcome} ${hand.net_without_insurance}`;
}

function describeRound(state, own) {
  const insurance = own.insurance ? ` Insurance: ${own.insurance.net}.` : "";
  return `Dealer has ${state.dealer.total}. You: ${own.hands.map(resultText).join(", ")}.${insurance}`;
}

function describe(state) {
  const own = ownPlayer(state);
  if (state.turn !== null && state.turn !== own?.name) return `${state.turn} is playing.`;
  if (state.turn !== null) {
    const hand = own.hands.find((hand) => hand.active);
    const offer = state.phase === "play" ? "" : ` ${sentence(state.phase)}?`;
    return `Your turn: ${hand.total} against the ${state.dealer.cards[0].name}.${offer}`;
  }
  if (!own) return "The players are betting.";
  if (own.ready) {
    const awaited = state.players.filter((player) => !player.bot && !player.ready).map((player) => player.name);
    const choice = own.bet ? `You bet ${own.bet}.` : "You are sitting out.";
    return `${choice} Waiting for ${awaited.length === 1 ? awaited[0] : `${awaited.length} players`}.`;
  }
  if (own.hands.length > 0) return describeRound(state, own);
  return state.you.broke ? "You have too few chips to bet." : "Place your bets.";
}

function badge(net, text) {
  const tone = { "+": "won", "-": "lost" }[net[0]] ?? "";
  return el("p", { className: `result ${tone}` }, text);
}

function insuranceNote({ stake, net }) {
  return net === null ? el("p", { className: "stake" }, `insurance ${stake}`) : badge(net, `insurance ${net}`);
}

// Scrolls only as far as it must to show the dealer and the player's own seat.
export function showOwnHand() {
  document.querySelector(".own")?.scrollIntoView({ block: "nearest" });
  $("dealer").scrollIntoView({ block: "nearest" });
}

export function draw(state) {
  const shown = new Set();
  let fresh = 0;

  // Only cards that were not there before slide in.
  function cards(owner, list) {
    return el("div", { className: "cards" }, ...list.map((card, place) => {
      const key = JSON.stringify([state.round, owner, place, card.code]);
      const image = card.code
        ? el("img", { className: "card", src: `/cards/${card.code}.svg`, alt: card.name })
        : el("span", { className: "card back", role: "img", ariaLabel: "face-down card" });
      shown.add(key);
      if (!onTable.has(key)) {
        image.classList.add("dealt");
        image.style.animationDelay = `${Math.min(fresh++, 8) * 60}ms`;
      }
      return image;
    }));
  }

  const hand = (player, hand) => el("div", { className: hand.active ? "hand active" : "hand" },
    cards(player.name, hand.cards),
    el("p", {}, el("b", { className: "total" }, hand.total), " ", el("span", { className: "stake" }, `bet ${hand.stake}`)),
    hand.outcome && badge(hand.net_without_insurance, resultText(hand)),
  );

  function seat(player) {
    const isTurn = player.name === state.turn;
    const isOwn = player.name === state.you?.name;
    const className = ["seat", isTurn && "turn", isOwn && "own"].filter(Boolean).join(" ");
    const notes = [
      isOwn && "you",
      player.leaving ? "leaving" : player.absent && "away",
      player.ready && (player.bet ? `next bet ${player.bet}` : "sitting out"),
    ].filter(Boolean);
    return el("li", { className, ariaCurrent: isTurn ? "true" : null },
      el("div", { className: "hands" }, ...player.hands.map((each) => hand(player, each)),
        player.insurance && el("div", { className: "insurance" }, insuranceNote(player.insurance)),
      ),
      el("div", { className: "plate" },
        el("h3", {}, el("bdi", {}, player.name)),
        el("p", {}, [`${player.chips} chips`, ...notes].join(" · ")),
      ),
    );
  }

  const isOver = state.phase === "over";
  $("dealer").replaceChildren(
    el("h2", {}, state.shuffled ? "Dealer (just shuffled)" : "Dealer"),
    cards(null, isOver ? state.dealer.cards : [...state.dealer.cards, {}]),
    el("p", {}, isOver && state.dealer.cards.length > 0 && el("b", { className: "total" }, state.dealer.total)),
  );
  $("players").replaceChildren(...state.players.map(seat));
  $("stats").replaceChildren(...state.players.map((player) => el("tr", {},
    el("th", { scope: "row" }, el("bdi", {}, player.name)),
    ...COUNTS.map((count) => el("td", {}, String(player.stats[count]))),
  )));
  setText("house", `${state.rules_in_words} · ${edgeText(state.edge)} with best play`);
  setText("status", describe(state));
  document.title = state.you?.legal.length ? "Your turn · Blackjack" : "Blackjack";
  onTable = shown;
}
