// The socket to one table, which comes back by itself after a drop or a restart of the server.

import { rememberToken, tokensFor } from "./memory.js";

const FINAL_CLOSE = 4001; // The server's code for a connection that should not be tried again.
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
// A dead link may never close. This is longer than the server lets a game's code take.
const LONGEST_SILENCE_MS = 15000;

// Connects, and returns a function that sends a message and says whether it could.
export function connect(table, { onMessage, onDrop, onEnd }) {
  let socket;
  let retries = 0;
  let silenceTimer = null;
  let lastError;

  function open() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/${table}`);
    socket.onopen = () => send({ type: "hello", tokens: tokensFor(table) });
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => (event.code === FINAL_CLOSE ? onEnd(lastError) : tryAgain());
  }

  function stopWaiting() {
    clearTimeout(silenceTimer);
    silenceTimer = null;
  }

  function receive(message) {
    stopWaiting();
    if (message.type === "state") retries = 0;
    if (message.type === "error") lastError = message;
    if (message.type === "seated") rememberToken(table, message.token);
    onMessage(message);
  }

  function tryAgain() {
    stopWaiting();
    socket.onclose = socket.onmessage = null;
    socket.close();
    onDrop();
    setTimeout(open, Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** retries));
    retries += 1;
  }

  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    silenceTimer ??= setTimeout(tryAgain, LONGEST_SILENCE_MS);
    return true;
  }

  open();
  return send;
}
