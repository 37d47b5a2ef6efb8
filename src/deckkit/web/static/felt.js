// Drawing any game's table: the seats round the felt, the middle, and your own cards.

import { cardElement, sentence } from "./cards.js";
import { byId, capitalized, element, update } from "./dom.js";

const LARGEST_CARD_PX = 92;
const SMALLEST_CARD_PX = 26;
// A game of columns needs room for them to grow: so many widths of a card, from top to bottom.
const HEIGHT_FOR_COLUMNS = 5.2;

export const nameAt = (state, seat) => state.seats[seat].player?.name ?? state.seats[seat].dealt_to;

class Drawing {
  constructor({ state, about, picking, hint }) {
    Object.assign(this, { state, about, picking });
    this.ownSeat = state.you?.seat ?? null;
    this.hinted = state.you?.choices.find((choice) => choice.text === hint?.action)?.cards ?? [];
    const isShown = ({ player, dealt_to }) => player || !about.is_for_chips || (dealt_to && state.turn !== null);
    const first = this.ownSeat ?? 0;
    // Clockwise from the bottom.
    this.order = state.seats.map((_, step) => (first + step) % state.seats.length).filter((seat) => isShown(state.seats[seat]));
    this.columns = state.areas.filter((area) => area.layout === "column" && area.seat === null).length;
  }

  areasOf(seat) {
    return this.state.areas.filter((area) => area.seat === seat && area.layout !== "trick");
  }

  slot(area, card, index) {
    // A key that follows the card lets a hand close up without its cards being dealt again.
    const copiesBefore = area.cards.slice(0, index).filter((other) => other === card).length;
    const place = JSON.stringify([this.state.round, area.seat, area.name, card, copiesBefore]);
    const choices = card === null ? [] : this.picking.choicesWith(card);
    const isPickable = choices.length > 0;
    const isHand = area.seat !== null && area.cards.some((other) => this.picking.choicesWith(other).length > 0);
    return element("span", { class: ["slot", card === null && "down"], key: place, "data-card": card },
      cardElement(card, {
        isPickable,
        isPicked: this.picking.isPicked(place),
        isHinted: this.hinted.includes(card),
        isDraggable: choices.some((choice) => choice.to),
        isDimmed: isHand && !isPickable,
      }));
  }

  area(area, index, extra = {}) {
    const choice = area.seat === null || area.seat === this.ownSeat ? this.picking.choiceAt(area.name) : null;
    const hidden = area.cards.filter((card) => card === null).length;
    const count = area.layout === "stack" ? `, ${area.count} in all` : hidden ? `, ${hidden} face down` : "";
    const isNamed = area.seat === null ? !this.columns : area.name !== "hand" && area.layout !== "trick";
    const size = area.layout === "stack" && area.count > 1 ? ` ${area.count}` : "";
    return element("div",
      {
        class: ["area", area.layout, area.is_marked && "marked", choice?.to && "target", !area.count && "empty",
          hidden === area.count && "hidden"],
        key: `${area.name} ${index}`,
        role: "group",
        "aria-label": `${extra.owner ?? ""}${area.name}${area.count ? count : ", empty"}`,
        "data-name": area.name,
        style: extra.style,
      },
      element("div", { class: "cards" }, area.cards.map((card, place) => this.slot(area, card, place))),
      (isNamed || area.note) && element("p", { class: "note" },
        isNamed && element("span", { class: "name", "aria-hidden": "true" }, `${area.name}${size} `),
        sentence(area.note)),
      choice && element("button", { class: "cover", type: "button", "data-action": choice.text, "aria-label": `${area.name}: ${choice.text}` }),
    );
  }

  facts(seat) {
    return this.state.facts.filter((fact) => fact.seat === seat).map(({ name, text }) =>
      element("span", { class: "fact", "data-name": name }, name, text && (seat === null ? ": " : " "), text && element("b", {}, sentence(text))));
  }

  // Says why a seat's player is not simply playing, if they are not.
  remark(seat) {
    const { player, dealt_to } = this.state.seats[seat];
    const isInRound = this.state.turn !== null;
    if (!player) return dealt_to && isInRound ? "has left" : "a bot will play";
    if (player.is_away) return "away";
    if (isInRound) return player.holds_cards ? "" : `in from the next ${this.about.round_name}`;
    if (!player.is_ready) return "";
    const stakes = Object.values(player.wager ?? {});
    return player.wager === null ? "sitting out" : stakes.length ? `bets ${stakes.join(" + ")}` : "ready";
  }

  seat(seat) {
    const { player, result, dealt_to } = this.state.seats[seat];
    const name = player || this.state.turn !== null ? nameAt(this.state, seat) : "Empty seat";
    const isTurn = seat === this.state.turn;
    const remark = this.remark(seat);
    // What the last holder of a seat left there is not a newcomer's.
    const isTheirs = !this.about.is_for_chips || this.state.turn !== null || player?.holds_cards;
    const tone = this.about.is_for_chips && { "+": "won", "-": "lost" }[result?.[0]];
    return element("section",
      { class: ["seat", isTurn && "turn", this.state.winners.includes(seat) && "winner"], key: seat, "aria-label": name, "aria-current": isTurn && "true" },
      element("div", { class: "plate" },
        element("h2", {}, this.about.shows_seat_numbers && element("small", {}, `${seat} `), element("bdi", {}, name)),
        element("p", {},
          player?.chips && element("span", { class: "fact chips" }, element("b", {}, player.chips), element("span", { class: "unseen" }, " chips")),
          isTheirs && this.facts(seat),
          isTheirs && dealt_to && result && result !== "0" && element("span", { class: ["fact result", tone] }, result),
          remark && element("i", {}, remark))),
      element("div", { class: "areas" },
        isTheirs && this.areasOf(seat).filter((area) => area.count).map((area, index) => this.area(area, index))),
    );
  }

  // Puts each card of a trick on the side of the seat that played it. Lower ones lie on top, which
  // leaves every corner in sight.
  trick() {
    const played = this.state.areas.filter((area) => area.layout === "trick");
    return played.length > 0 && element("div", { class: "played" }, played.filter((area) => area.count).map((area) => {
      const angle = Math.PI / 2 + (2 * Math.PI * this.order.indexOf(area.seat)) / this.order.length;
      const style = `--x: ${Math.cos(angle).toFixed(3)}; --y: ${Math.sin(angle).toFixed(3)}; z-index: ${Math.round(2 + 2 * Math.sin(angle))}`;
      return this.area(area, area.seat, { style, owner: `${nameAt(this.state, area.seat)} ` });
    }));
  }

  middle() {
    const areas = this.state.round ? this.areasOf(null) : [];
    return element("section", { class: "middle", key: "middle", "aria-label": "The middle of the table" },
      element("p", { class: "facts" }, this.state.round > 0 && this.facts(null)),
      element("div", { class: "spread" },
        this.trick(),
        element("div", { class: ["areas", this.columns && "tableau"], style: `--columns: ${this.columns}` },
          areas.map((area, index) => this.area(area, index)))),
    );
  }

  // Shares the other seats out between the left, the top and the right.
  sides(isTall) {
    const others = this.order.filter((seat) => seat !== this.bottomSeat);
    const forWide = [0, 0, 1, 1, 1, 1, 1, 2, 2];
    const forTall = [0, 0, 0, 1, 1, 1, 1, 2, 2];
    const count = (isTall ? forTall : forWide)[others.length] ?? Math.floor(others.length / 3);
    const side = (name, seats) => element("div", { class: ["side", name], key: name }, seats.map((seat) => this.seat(seat)));
    return [
      side("left", others.slice(0, count)),
      side("top", others.slice(count, others.length - count)),
      side("right", others.slice(others.length - count)),
    ];
  }

  get bottomSeat() {
    return this.order[0];
  }

  // One who plays alone, with every card in the middle, needs no seat on the felt.
  get hasBottomSeat() {
    return this.order.length > 0 && (this.state.seats.length > 1 || this.areasOf(0).length > 0);
  }
}

let fitted = { to: "", width: 0 };

// Shrinks the cards until the whole table is in sight. Within a round they never grow again, so
// that the table keeps still.
function fit(drawing) {
  const around = byId("around");
  const situation = [innerWidth, innerHeight, drawing.state.round, drawing.order.length].join();
  const largest = drawing.columns
    ? Math.min(around.clientHeight / HEIGHT_FOR_COLUMNS, around.clientWidth / (drawing.columns * 1.1))
    : Math.min(LARGEST_CARD_PX, innerWidth / 6, innerHeight / 7.5);
  let width = situation === fitted.to ? fitted.width : Math.floor(largest);
  const overflows = (node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1;
  for (;; width -= 2) {
    around.style.setProperty("--card", `${width}px`);
    if (width <= SMALLEST_CARD_PX || ![around, ...around.children].some(overflows)) break;
  }
  fitted = { to: situation, width };
}

export function drawFelt(table) {
  const drawing = new Drawing(table);
  const felt = byId("felt");
  felt.classList.toggle("for-chips", table.about.is_for_chips);
  byId("own").hidden = !drawing.hasBottomSeat;
  update(byId("own"), drawing.hasBottomSeat && drawing.seat(drawing.bottomSeat));
  update(byId("around"), drawing.sides(felt.clientWidth < 1.3 * felt.clientHeight), drawing.middle());
  fit(drawing);
}
