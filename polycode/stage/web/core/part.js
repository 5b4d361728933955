// @ts-check
// The contract between the stage and its parts. ESLint refuses a part's assignment to the stage.

/** @import { Command, ModeMessage, RivalName, StageEvent, Words } from "./messages.js" */
/** @import { Camera } from "../drawing/camera.js" */
/** @import { Plot } from "../drawing/plot.js" */
/** @import { Player } from "./player.js" */
/** @import { Run } from "./run.js" */

/** @typedef {ReturnType<typeof import("./model.js").frameOf>} Frame */
/** @typedef {ReturnType<typeof import("./dom.js").themeOf>} Theme */

/**
 * How the user wants to look at a step. None of it reaches the server.
 * @typedef {object} Look
 * @property {string} show What the shading of input space stands for.
 * @property {boolean} duals Whether rows are sized by their dual weights.
 * @property {boolean} bend Whether a grid is drawn, as f bends it.
 * @property {{ row?: number, point?: number[] } | null} hover
 * @property {Uint8Array | null} shown A 0 for each row that is left out.
 * @property {number} [picked] The row that was clicked.
 * @property {number} [learner] The field of the weak learner that is pointed at.
 * @property {string} [panel] Which of a layout's optional panels is open.
 * @property {RivalName} [rival] The classic method that is shown in place of code space.
 * @property {boolean} [flying] Whether the points are on their way into code space.
 * @property {boolean} [revealed] Whether a missing class's test rows are drawn.
 */

/**
 * Words that the user has moved, at a `node`. `solved` has the f that was last learned for them.
 * @typedef {{ node: any, code: Words, solved?: any }} Draft
 */

/**
 * All that a part may read. The player and the camera are moved through their own methods.
 * `frame` is the step at the cursor, and `shown` is what is drawn while the pictures glide there.
 * @typedef {Readonly<{
 *   root: HTMLElement,
 *   ui: Readonly<Record<string, any>>,
 *   plots: Readonly<Record<string, Plot>>,
 *   parts: Readonly<Record<string, any>>,
 *   pictures: Readonly<Record<string, any>>,
 *   layout: Layout,
 *   mode: Readonly<ModeMessage>,
 *   theme: Theme,
 *   run: Run,
 *   frame: Frame,
 *   shown: Frame,
 *   player: Player,
 *   camera: Camera,
 *   look: Readonly<Look>,
 *   selected: number,
 *   draft: Draft | null,
 *   handBusy: boolean,
 *   canUndo: boolean,
 *   canRedo: boolean,
 *   hasServer: boolean,
 *   canRefine: boolean,
 *   follows: boolean,
 *   loadPlotly: (() => Promise<any>) | undefined,
 *   retired: AbortController,
 *   unanswered: readonly Command[],
 * }>} StageView
 */

/**
 * All that a part may change. Each of these also has the stage drawn again.
 * @typedef {object} StageActions
 * @property {() => void} changed Draw again, after a change to the part's own state.
 * @property {(changes: Partial<Look>) => void} setLook
 * @property {(label: number) => void} select Choose a class.
 * @property {(words?: Words) => void} grab The hand takes over, perhaps holding these words.
 * @property {() => void} letGo
 * @property {(type: Command["type"], details?: object) => void} command Ask the server for an edit.
 * @property {() => void} report Tell the server where the cursor is, if it has moved.
 * @property {(text: string) => void} say Show a message for a while.
 * @property {(type: string, listener: EventListener, options?: object) => void} listen
 */

/**
 * A part owns some controls. The stage calls whichever of these it has.
 * @typedef {object} Part
 * @property {(mode: ModeMessage, isFirst: boolean) => void} [setMode] Whenever the host gives one.
 * @property {(setup: any) => void} [adopt] When another run, or another view of one, arrives.
 * @property {(event: StageEvent) => void} [obey] Once for each event.
 * @property {() => void} [settled] When every command has been answered.
 * @property {(frame: Frame) => void} [draw] Once a frame, after the pictures.
 */

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {(stage: StageView, size: Size, look: Look) => any} Picturing */

/**
 * @typedef {object} PlotKind
 * @property {Picturing} picture
 * @property {number[]} [aspects] The least and the most ratio of width to height that it can fill.
 */

/**
 * A layout arranges the stage for one page.
 * @typedef {object} Layout
 * @property {string} name
 * @property {string} markup Parts find their elements in it by `data-part`.
 * @property {Record<string, PlotKind>} plots
 * @property {Record<string, { title: string, usual: boolean }>} panels Of its figure, by their names in Python.
 * @property {string} [panel] The first `Look.panel`.
 * @property {string} show The first `Look.show`.
 * @property {Record<string, new (stage: StageView & StageActions) => object>} parts
 * @property {(stage: StageView) => string | undefined} [sentence] In place of the step's own.
 */

export {};
