// @ts-check
// Plays the run that an exported page holds. There is no server.

import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";

/** @type {import("../core/messages.js").Reply} */
const run = JSON.parse(document.getElementById("run")?.textContent ?? "");
const stage = new Stage(document.getElementById("stage") ?? document.body, null, LAYOUTS[run.layout]);
stage.receive(run);
