// Drawing the server's state.

import { $, edgeText, el, sentence, setText } from "./dom.js";

const COUNTS = ["rounds", "wins", "losses", "pushes", "blackjacks", "busts", "net"];
let onTable = new Set();

function describe(state) {
  const own = state.players.find((player) => player.name === state.you?.name);
  if (state.turn !== null && state.turn !== own?.name) return `${state.turn} is playing.`;
  if (state.turn !== null) {
    const hand = own.hands.find((hand) => hand.active);
    const offer = state.phase === "play" ? "" : ` ${sentence(state.phase)}?`;
    return `Your turn: ${hand.total} against the ${state.dealer.cards[0].name}.${offer}`;
  }
  if (state.you?.ready) return "Waiting for the other bets.";
  const results = own?.hands.map((hand) => `${hand.outcome} ${hand.net}`).join(", ");
  return results ? `Dealer has ${state.dealer.total}. You: ${results}.` : "Place your bets.";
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
    hand.outcome && el("p", { className: `result ${{ "+": "won", "-": "lost" }[hand.net[0]] ?? ""}` }, `${hand.outcome} ${hand.net}`),
  );

  function seat(player) {
    const isTurn = player.name === state.turn;
    const notes = [
      player.name === state.you?.name && "you",
      player.absent && "away",
      player.insured && "insured",
      player.ready && (player.bet ? `next bet ${player.bet}` : "sitting out"),
    ].filter(Boolean);
    return el("li", { className: isTurn ? "seat turn" : "seat", ariaCurrent: isTurn ? "true" : null },
      el("div", { className: "hands" }, ...player.hands.map((each) => hand(player, each))),
      el("div", { className: "plate" },
        el("h3", {}, el("bdi", {}, player.name)),
        el("p", {}, [`${player.chips} chips`, ...notes].join(" · ")),
      ),
    );
  }

  const isOver = state.phase === "over";
  $("dealer").replaceChildren(
    el("h2", {}, state.shuffled ? "Dealer (fresh shoe)" : "Dealer"),
    cards(null, isOver ? state.dealer.cards : [...state.dealer.cards, {}]),
    el("p", {}, isOver && state.dealer.cards.length > 0 && el("b", { className: "total" }, state.dealer.total)),
  );
  $("players").replaceChildren(...state.players.map(seat));
  $("stats").replaceChildren(...state.players.map((player) => el("tr", {},
    el("th", { scope: "row" }, player.name),
    ...COUNTS.map((count) => el("td", {}, String(player.stats[count]))),
  )));
  setText("house", `${state.rules} · ${edgeText(state.edge)}`);
  setText("status", describe(state));
  document.title = state.you?.legal.length ? "Your turn · Blackjack" : "Blackjack";
  onTable = shown;
}
