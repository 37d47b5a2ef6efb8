// The page's start: a table if the address names one, or else the lobby.

import { byId, recall, showError } from "./dom.js";
import { openLobby } from "./lobby.js";
import { joinTable } from "./table.js";

try {
  const options = await (await fetch("/api/options")).json();
  for (const input of [byId("host-name"), byId("name")]) {
    input.maxLength = options.name_length;
    input.value = recall("name") ?? "";
  }
  const table = location.pathname.match(/^\/t\/([^/]+)/)?.[1];
  if (table) joinTable(table);
  else openLobby(options, joinTable);
} catch {
  showError("the server cannot be reached; reload to try again");
}
