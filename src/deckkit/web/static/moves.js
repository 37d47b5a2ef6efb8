// The controls under the felt: your choices in a round, and getting ready between rounds.

import { sentence, spoken } from "./cards.js";
import { capitalized, element } from "./dom.js";
import { recallName } from "./memory.js";

// Makes a button. "does" names its handler in table.js, and the one for "submit" is the form's.
function button(label, does, { isMain, key, ...attributes } = {}) {
  return element("button",
    {
      class: isMain && "primary",
      key: `${does} ${attributes["data-action"] ?? label}`,
      type: isMain === "submit" ? "submit" : "button",
      "data-does": does,
      "aria-label": capitalized(spoken(label)),
      "aria-keyshortcuts": key,
      ...attributes,
    },
    sentence(capitalized(label)),
    key && element("kbd", { "aria-hidden": "true" }, key.toUpperCase()));
}

function choiceButton(choice, { hint, state }) {
  const attributes = { isMain: state.seats.length > 1 || choice.cards !== undefined, key: choice.key, "data-action": choice.text };
  const control = button(choice.label ?? choice.text, "act", attributes);
  control.classList.toggle("hinted", choice.text === hint?.action);
  return control;
}

// Makes the controls of a choice that takes an amount, such as a raise.
function amountControls(choice, { amount, state }) {
  const [least, most] = choice.amounts;
  const value = amount ?? least;
  const range = { min: least, max: most, value, "data-sets": "amount" };
  const sizing = least < most && element("div", { class: "sizing", key: `sizing ${state.step}` },
    choice.sizes?.map(([name, size]) => button(name, "size", { "data-size": size, "aria-pressed": String(size === Number(value)) })),
    element("input", { ...range, type: "range", "aria-label": `Slide the amount, from ${least} to ${most}` }),
    element("input", { ...range, type: "number", inputmode: "numeric", "aria-label": `Amount, from ${least} to ${most}` }));
  const action = { isMain: "submit", key: choice.key, "data-action": `${choice.text} ${value}` };
  const isAllIn = choice.sizes?.some(([name, size]) => name === "all in" && size === Number(value));
  const submit = button(`${isAllIn ? "all in for" : choice.label} ${value}`, "act", action);
  submit.dataset.key = "amount";
  return [submit, sizing];
}

// Makes a menu of the choices, for when there are too many for a button each.
function choiceMenu({ picking, hint, state }) {
  const options = picking.byButton.map(({ text, label }) =>
    element("option", { value: text, selected: text === hint?.action }, capitalized(spoken(label ?? text))));
  return [
    element("select", { id: "choice", key: `choice ${state.step} ${hint?.action}`, "aria-label": "Your move" }, options),
    button("make this move", "chosen", { isMain: "submit" }),
  ];
}

function choiceControls(table) {
  const { picking } = table;
  if (picking.count === 0) {
    if (table.needsMenu && !picking.byButton.some((choice) => choice.amounts)) return choiceMenu(table);
    return picking.byButton.flatMap((choice) => (choice.amounts ? amountControls(choice, table) : choiceButton(choice, table)));
  }
  return [
    picking.complete.map((choice) => choiceButton(choice, table)),
    picking.complete.length === 0 && button("pick more cards", "nothing", { "aria-disabled": "true" }),
    button("put back", "clear"),
  ].flat();
}

function joiningControls({ state }) {
  if (!state.has_free_seat) return [element("a", { class: "button", href: "/" }, "Open a new table")];
  return [
    element("label", { key: "name" }, "Your name", element("input", { id: "name", value: recallName(), autocomplete: "nickname" })),
    button("take a seat", "sit", { isMain: "submit" }),
  ];
}

function wagerControls({ state, about, sideBets }) {
  const { you } = state;
  const [main, ...others] = about.wager_fields;
  const value = (you.wager ?? you.usual_wager)[main.name];
  const placed = Object.values(sideBets).filter(Boolean).length;
  return [
    // The key changes with the suggestion, which then replaces whatever was typed.
    element("label", { key: `wager ${value}` }, `Your ${main.name}`,
      element("input", { id: "wager", value, inputmode: "decimal", autocomplete: "off" })),
    button(you.wager ? `change ${main.name}` : main.name, "ready", { isMain: "submit" }),
    others.length > 0 && button(placed ? `side bets (${placed})` : "side bets", "side bets"),
  ];
}

function dealLabel({ state, about }) {
  if (state.round === 0) return "deal";
  return state.is_between_matches ? "new match" : `next ${about.round_name}`;
}

function readyControls(table) {
  const { state, about } = table;
  const { you } = state;
  const isReady = state.seats[you.seat].player.is_ready;
  const takesWager = about.wager_fields.length > 0 && !you.is_broke;
  const isStarting = state.round === 0 && state.seats.length > 1;
  return [
    takesWager && wagerControls(table),
    !takesWager && !you.is_broke && !isReady && button(dealLabel(table), "ready", { isMain: "submit" }),
    you.may_buy_in && button("buy in again", "buy in", { isMain: you.is_broke && "submit" }),
    isReady && button(you.wager && takesWager ? "take back" : "wait for me", "withdraw"),
    about.is_for_chips && !isReady && !isStarting && button("sit out", "sit out"),
    isStarting && !isReady && button("friends and bots", "seating"),
  ].flat();
}

export function controlsFor(table) {
  const { you, turn, seats, round } = table.state;
  if (!you) return joiningControls(table);
  const undo = seats.length === 1 && round > 0 && button("undo", "undo", { key: "u", "aria-disabled": !you.can_undo && "true" });
  return [undo, ...(turn === null ? readyControls(table) : choiceControls(table))].filter(Boolean);
}
