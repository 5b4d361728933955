// @ts-check
// Shows the map that an exported page holds. There is no server.

import { MapView } from "../controls/map-view.js";

const chart = JSON.parse(document.getElementById("run")?.textContent ?? "");
new MapView(document.getElementById("stage") ?? document.body, chart);
