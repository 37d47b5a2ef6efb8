// What the browser remembers: your name, your tables and the tokens that hold your seats.

const MOST_TOKENS = 8;
const MOST_TABLES = 20;

// Browsers may refuse storage. The game then works until the page is reloaded.
const fallback = new Map();

function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key)) ?? fallback.get(storage + key);
  } catch {
    return fallback.get(storage + key);
  }
}

function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    fallback.set(storage + key, value);
  }
}

export const recallName = () => recall("localStorage", "your name") ?? "";
export const rememberName = (name) => remember("localStorage", "your name", name);

const browsersTokens = (table) => recall("localStorage", `seats at ${table}`) ?? [];

// Lists this tab's token first, and then all of the browser's, since other tabs may hold other seats.
export const tokensFor = (table) => [recall("sessionStorage", table) ?? null, ...browsersTokens(table)];

export function rememberToken(table, token) {
  remember("sessionStorage", table, token);
  remember("localStorage", `seats at ${table}`, [...new Set([token, ...browsersTokens(table)])].slice(0, MOST_TOKENS));
}

export const recentTables = () => recall("localStorage", "tables") ?? [];

// Puts a table first in the lobby's list or, without a title, takes it off.
export function rememberTable(table, title) {
  const others = recentTables().filter((one) => one.table !== table);
  const latest = title ? [{ table, title, time: Date.now() }] : [];
  remember("localStorage", "tables", [...latest, ...others].slice(0, MOST_TABLES));
}
