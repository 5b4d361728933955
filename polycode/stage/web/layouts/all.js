// @ts-check
// The layouts, by the names that the server gives them.

import { missing } from "./missing.js";
import { playground } from "./playground.js";

/** @type {Record<string, import("../core/part.js").Layout>} */
export const LAYOUTS = { playground, missing };
