// @ts-check
// The parts and the pictures that every layout has.

import { DisplayMode } from "../controls/display-mode.js";
import { Files } from "../controls/files.js";
import { Hover } from "../controls/hover.js";
import { Readouts } from "../controls/readouts.js";
import { Transport } from "../controls/transport.js";
import { Views } from "../controls/views.js";
import { Words } from "../controls/words.js";
import { codePicture } from "../pictures/code.js";
import { objectivePicture } from "../pictures/objective.js";

export const COMMON_PARTS = {
  mode: DisplayMode,
  files: Files,
  transport: Transport,
  views: Views,
  words: Words,
  hover: Hover,
  readouts: Readouts,
};

/** @param {import("../core/part.js").StageView} stage */
export const commonPictures = ({ run, frame, player, camera, plots, look, theme }) => ({
  code: codePicture(frame, camera, plots.code, look, theme),
  objective: objectivePicture(run, player, frame, theme),
});
