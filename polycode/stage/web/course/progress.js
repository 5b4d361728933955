// @ts-check
// A student's progress, in the browser's storage. docs/formats.md describes it.

/** @typedef {{ prediction: number | null, isDone: boolean, explanation: string }} Attempt */

const VERSION = 1;
/** @type {Attempt} */
const FRESH = { prediction: null, isDone: false, explanation: "" };

/** Each page has an entry of its own, so two tabs do not overwrite each other. */
export class Progress {
  /** False once the browser has refused to store something. */ isKept = true;
  /** @type {Map<string, string>} What it refused. */ #held = new Map();

  /** @param {string} course */
  constructor(course) {
    this.prefix = `polycode-progress-${VERSION}/${course}/`;
  }

  /**
   * @param {string} key
   * @param {number} choiceCount
   * @returns {Attempt}
   */
  of(key, choiceCount) {
    try {
      const { prediction, isDone, explanation } = JSON.parse(this.#read(`pages/${key}`) ?? "");
      const isChoice = Number.isInteger(prediction) && prediction >= 0 && prediction < choiceCount;
      return {
        prediction: isChoice ? prediction : null,
        isDone: isDone === true,
        explanation: `${explanation}`,
      };
    } catch {
      return FRESH;
    }
  }

  /**
   * @param {string} key
   * @param {Attempt} [attempt] Without it, the page starts again.
   */
  keep(key, attempt = FRESH) {
    this.#write(`pages/${key}`, JSON.stringify(attempt));
  }

  /** The link of the page that was last open. */
  get place() {
    return this.#read("place") ?? "";
  }

  set place(link) {
    this.#write("place", link);
  }

  /** @param {string} name */
  #read(name) {
    try {
      return this.#held.get(name) ?? localStorage.getItem(this.prefix + name);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  #write(name, text) {
    try {
      localStorage.setItem(this.prefix + name, text);
      this.#held.delete(name);
    } catch {
      this.#held.set(name, text);
      this.isKept = false;
    }
  }
}
