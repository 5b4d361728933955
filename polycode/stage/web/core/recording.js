// @ts-check
// Gives a stage a run that was solved beforehand, as a server would have given it.

/** @import { GotoEvent, RecordedRun, Reply } from "./messages.js" */

export class Recording {
  #isOpen = false;
  #isReleased = false;
  #isRefined = false;

  /**
   * @param {(reply: Reply) => Promise<unknown>} deliver
   * @param {RecordedRun} run
   */
  constructor(deliver, { reply, refined }) {
    this.deliver = deliver;
    this.reply = reply;
    this.refined = refined;
  }

  get canRefine() {
    return this.refined !== null;
  }

  /** Steps beyond the cursor would show on the timeline, and give the answer away. */
  open() {
    return this.#send({ type: "goto", ...this.reply.cursor, until: "" });
  }

  release() {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#send();
  }

  /**
   * @param {number} branch
   * @param {number} node
   * @param {string} pace
   * @param {number | null} column
   */
  play(branch, node, pace, column) {
    this.#isReleased = true;
    this.#send({ type: "goto", branch, node, until: "stopped", pace, column });
  }

  /** @param {string} [pace] Without it, the cursor jumps to the end. */
  refine(pace) {
    this.#isReleased = this.#isRefined = true;
    // A branch has the number of its first step.
    const first = /** @type {number} */ (this.refined);
    this.#send({ type: "goto", branch: first, node: first, until: "stopped", pace });
  }

  /** @param {GotoEvent} [event] */
  #send(event) {
    const { reply } = this;
    const { cursor } = reply;
    const branches = reply.branches
      .filter(({ id }) => id !== this.refined || this.#isRefined)
      .map((branch) =>
        branch.id === cursor.branch && !this.#isReleased
          ? { ...branch, tip: cursor.node, done: branch.tip === cursor.node }
          : branch,
      );
    const held = this.#isOpen ? { setup: undefined, nodes: [], fields: [] } : {};
    this.#isOpen = true;
    return this.deliver({ ...reply, ...held, branches, events: event ? [event] : [] });
  }
}
