// @ts-check
// The parts and the plots that every layout has.

import { DisplayMode } from "../controls/display-mode.js";
import { FigureView } from "../controls/figure.js";
import { Grades } from "../controls/grades.js";
import { Hover } from "../controls/hover.js";
import { Maths } from "../controls/maths.js";
import { Menus } from "../controls/menus.js";
import { Readouts } from "../controls/readouts.js";
import { Share } from "../controls/share.js";
import { Transport } from "../controls/transport.js";
import { Views } from "../controls/views.js";
import { Words } from "../controls/words.js";
import { codePicture } from "../pictures/code.js";
import { marginPicture } from "../pictures/margin.js";
import { timelinePicture } from "../pictures/timeline.js";

export const COMMON_PARTS = {
  mode: DisplayMode,
  menus: Menus,
  share: Share,
  figure: FigureView,
  maths: Maths,
  transport: Transport,
  views: Views,
  words: Words,
  hover: Hover,
  grades: Grades,
  readouts: Readouts,
};

// plot/planes.py samples input space far enough to fill a picture of any of these shapes.
export const INPUT_ASPECTS = [0.95, 1.5];

/** @type {Record<string, import("../core/part.js").PlotKind>} */
export const COMMON_PLOTS = {
  code: { picture: ({ shown, camera, theme }, size, look) => codePicture(shown, camera, size, look, theme) },
  objective: { picture: timelinePicture },
  margins: { picture: ({ frame, theme }) => marginPicture(frame, theme) },
};
