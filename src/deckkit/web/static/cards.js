// Drawing cards. The server writes a playing card as its Unicode character, a card of a game's own
// pack as any other text, and a card that lies face down as null.

import { element } from "./dom.js";

const FIRST_CARD = 0x1f0a0; // Four rows of sixteen follow, a row for each suit.
const JOKER_COLUMN = 15;
const RED_JOKER = "\u{1f0bf}";
const SUITS = [["♠", "spades"], ["♥", "hearts"], ["♦", "diamonds"], ["♣", "clubs"]];
const INDICES = ["", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "C", "Q", "K"];
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
const CARD = /([\u{1f0a0}-\u{1f0df}])/u;
const AS_TEXT = "\ufe0e"; // Or a phone may draw a suit as an emoji.

// Returns what a playing card shows, or null for any other.
function faceOf(card) {
  if (card.length !== 2 || !CARD.test(card)) return null;
  const place = card.codePointAt(0) - FIRST_CARD;
  const [row, column] = [Math.floor(place / 16), place % 16];
  if (column === 0) return { index: "?", pip: "", name: "face-down card" };
  if (column === JOKER_COLUMN) return { index: "★", pip: "", name: "joker", isRed: card === RED_JOKER };
  const [index, [pip, suit]] = [INDICES[column], SUITS[row]];
  return { index, pip: pip + AS_TEXT, name: `${RANK_NAMES[index] ?? index} of ${suit}`, isRed: row === 1 || row === 2 };
}

// Makes a card: a button if it can be picked. CSS shows the picture, or at small sizes large marks.
export function cardElement(card, { isPickable, isPicked, isHinted, isDraggable, isDimmed } = {}) {
  if (card === null) return element("span", { class: "card back" });
  const face = faceOf(card);
  const states = { picked: isPicked, hinted: isHinted, draggable: isDraggable, dimmed: isDimmed, red: face?.isRed };
  const attributes = {
    class: ["card", ...Object.keys(states).filter((name) => states[name])],
    "aria-label": face?.name ?? spoken(card),
    ...(isPickable ? { type: "button", "aria-pressed": String(Boolean(isPicked)) } : { role: "img" }),
  };
  const parts = face
    ? [
      element("span", { class: "index" }, face.index),
      element("span", { class: "pip" }, face.pip),
      element("span", { class: "emblem" }, face.pip),
      element("img", { src: `/cards/${encodeURIComponent(card)}.svg`, alt: "", draggable: "false" }),
    ]
    : [element("span", { class: "words" }, card)];
  return element(isPickable ? "button" : "span", attributes, parts);
}

// Returns the nodes of a sentence, with each card in it as a little tile.
export function sentence(text) {
  return text.split(CARD).map((piece) => {
    const face = faceOf(piece);
    if (!face) return piece;
    return element("span", { class: ["tile", face.isRed && "red"], role: "img", "aria-label": face.name }, face.index + face.pip);
  });
}

// Returns a sentence as a screen reader should say it.
export const spoken = (text) =>
  text.split(CARD).map((piece) => (faceOf(piece) ? ` ${faceOf(piece).name} ` : piece)).join("").replace(/ +/g, " ").trim();
