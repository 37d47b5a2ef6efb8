// What is said beside the felt: the status, the log, the scores, the rules and the list of seats.

import { sentence, spoken } from "./cards.js";
import { byId, capitalized, element, update } from "./dom.js";
import { nameAt } from "./felt.js";

const listing = (names) => new Intl.ListFormat("en-GB").format(names);

function pickingText({ byCards }) {
  const counts = new Set(byCards.map((choice) => choice.cards.length));
  if (counts.size === 0) return "";
  const [count] = counts;
  return counts.size > 1 ? "Tap your cards." : count > 1 ? `Choose ${count} cards.` : "Tap a card.";
}

function turnText({ state, picking }) {
  const { you, turn, seats } = state;
  if (you?.choices.length) return `Your turn. ${you.prompt || pickingText(picking)}`;
  const { player } = seats[turn];
  return player?.holds_cards ? `${player.name}'s turn.` : `A bot is playing for ${seats[turn].dealt_to}.`;
}

function endingText({ state, about }) {
  const { you, seats, winners, round } = state;
  if (round === 0) return seats.length > 1 && you ? "Invite friends or add bots, and then start." : "Waiting to start.";
  if (winners.length) return `${listing(winners.map((seat) => nameAt(state, seat)))} ${winners.length > 1 ? "win" : "wins"} the match.`;
  const own = you && seats.length > 1 && seats[you.seat].player.holds_cards ? ` You: ${seats[you.seat].result}.` : "";
  return `The ${about.round_name} is over.${own}${you?.is_broke ? " You have too few chips." : ""}`;
}

// Returns the line that says what the table is waiting for, or how the round ended.
export function statusText(table) {
  const { you, turn, seats, has_free_seat } = table.state;
  const watching = !you && !has_free_seat ? " The table is full, so you are watching." : "";
  if (turn !== null) return turnText(table) + watching;
  if (!you || !seats[you.seat].player.is_ready) return endingText(table) + watching;
  const awaited = seats.map(({ player }) => player).filter((player) => player && !player.bot && !player.is_ready);
  return awaited.length ? `Waiting for ${listing(awaited.map((player) => player.name))}.` : "Dealing…";
}

// Returns the lines under the status. They are in one place, so that nothing moves when they change.
export function newsOf({ state, error, hint }) {
  if (error) return { lines: [`${capitalized(error)}.`], tone: "fault" };
  if (hint) return { lines: [hint.text], tone: "advice" };
  if (state.you?.notice) return { lines: [state.you.notice], tone: "advice" };
  return { lines: state.log.slice(-2).map(([text]) => text), tone: "" };
}

// Has a screen reader say the lines that were not in the last state's log.
export function announce(log, before) {
  const fits = (count) => log.slice(0, count).join() === before.slice(before.length - count).join();
  let known = Math.min(log.length, before.length);
  while (known > 0 && !fits(known)) known -= 1;
  say(log.slice(known).map(([text]) => text).join(" "));
}

export function say(text) {
  if (text) byId("announcer").replaceChildren(element("p", {}, spoken(text)));
}

function scoreSheet([headings, ...rows]) {
  return element("table", {},
    element("thead", {}, element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text)))),
    element("tbody", {}, rows.map(([name, ...figures]) => element("tr", {},
      element("th", { scope: "row" }, element("bdi", {}, name)),
      figures.map((figure) => element("td", {}, figure))))));
}

// Every seat keeps its row and its buttons, so that none moves when a bot comes or goes.
function seatRow({ state, about }, { player }, seat) {
  const control = (label, does, isAllowed) => element("button",
    { "data-does": does, "data-seat": seat, "aria-disabled": !(state.you && isAllowed) && "true", "aria-label": `${label}: ${player?.name ?? `seat ${seat + 1}`}` },
    label);
  const kind = seat === state.you?.seat ? "you" : player?.bot;
  return element("li", {},
    element("bdi", {}, player ? `${player.name}${kind ? ` (${kind})` : ""}` : "Empty"),
    !about.is_for_chips && state.seats.length > 2 && control("Sit here", "move", state.is_between_matches && (!player || player.bot)),
    control("Remove", "send away", player?.can_be_replaced));
}

export function drawPanels(table) {
  const { state } = table;
  for (const sheet of document.querySelectorAll(".scores")) update(sheet, scoreSheet(state.scores));
  for (const log of document.querySelectorAll(".log")) {
    update(log, state.log.map(([text, tone]) => element("li", { class: tone }, sentence(text))).reverse());
  }
  update(byId("seat-list"), state.seats.map((seat, number) => seatRow(table, seat, number)));
  byId("add-bot").ariaDisabled = state.you && state.seats.some(({ player }) => !player) ? null : "true";
  byId("leave").ariaDisabled = state.you ? null : "true";
}

// Fills in what never changes at a table.
export function drawAbout(about) {
  update(byId("title"), about.title);
  const paragraphs = [about.summary && `${capitalized(about.summary)}.`, ...about.rules].filter(Boolean);
  const keys = "By keyboard: the arrows move between the marked cards and the buttons, Enter picks, Escape puts back, and ? gives a hint.";
  update(byId("rules-text"), [...paragraphs, keys].map((text) => element("p", {}, text)));
  update(byId("bot-kind"), about.bots.map((kind) => element("option", { value: kind }, capitalized(kind))));
  update(byId("side-fields"), about.wager_fields.slice(1).map(({ name, help }) => element("div", { class: "field" },
    element("label", {}, capitalized(name.replaceAll("-", " ")), element("input", { name, inputmode: "decimal", autocomplete: "off", placeholder: "0" })),
    element("p", { class: "help" }, capitalized(help)))));
}
