// Which cards can be picked, and which choices the picked ones lead to. It draws nothing.

// Whether every item of one list is in another, as often as it is repeated.
function isWithin(part, whole) {
  const left = [...whole];
  return part.every((item) => left.includes(item) && left.splice(left.indexOf(item), 1));
}

export class Picking {
  #picked = new Map(); // From where a card lies to the card.

  // A choice is made by its cards if all of them are in sight. Any other gets a button.
  constructor(state) {
    const inSight = state.areas.flatMap((area) => area.cards);
    const choices = state.you?.choices ?? [];
    const isByCards = (choice) => choice.cards !== undefined && isWithin(choice.cards, inSight);
    this.byCards = choices.filter(isByCards);
    this.byButton = choices.filter((choice) => !isByCards(choice));
    this.#refresh();
  }

  #refresh() {
    const cards = [...this.#picked.values()];
    this.#possible = this.byCards.filter((choice) => isWithin(cards, choice.cards));
    this.complete = this.#possible.filter((choice) => choice.cards.length === cards.length);
  }

  #possible = [];
  complete = []; // The choices that take just the picked cards.

  get count() {
    return this.#picked.size;
  }

  get canTakeMore() {
    return this.#possible.length > this.complete.length;
  }

  isPicked(place) {
    return this.#picked.has(place);
  }

  choicesWith(card) {
    return this.byCards.filter((choice) => choice.cards.includes(card));
  }

  // Picks a card or puts it back. Returns a choice if the card can mean nothing else.
  toggle(place, card) {
    const [only, another] = this.choicesWith(card);
    if (!another && only.cards.length === 1) return only;
    if (!this.#picked.delete(place)) {
      // A card that does not go with the others takes the place of the earliest.
      this.#picked.set(place, card);
      for (this.#refresh(); this.#possible.length === 0; this.#refresh()) {
        this.#picked.delete(this.#picked.keys().next().value);
      }
    }
    this.#refresh();
    return null;
  }

  clear() {
    this.#picked.clear();
    this.#refresh();
  }

  // Returns the choice that a tap on an area of the middle makes, if it makes one.
  choiceAt(name) {
    return this.complete.find((choice) => choice.to === name) ?? this.byButton.find((choice) => choice.area === name);
  }
}
