// The page's start: a table if the address names one, or else the lobby.

import { openLobby } from "./lobby.js";
import { joinTable } from "./table.js";

const table = location.pathname.match(/^\/t\/([^/]+)/)?.[1];
if (table) joinTable(table);
else openLobby();
