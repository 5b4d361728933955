// @ts-check
// The WebSocket of one live view. app/host/channel.py is its other end.

/** @typedef {(request: any) => Promise<any>} Ask */

/**
 * @typedef {object} Listener
 * @property {() => void} rerun The page around the view is out of date.
 * @property {(isLost: boolean) => void} lost
 */

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;
// For a view that has left the page, but still has an edit to deliver.
const LAST_TRIES = 10;
// A connection can die without closing, as when a laptop changes its network.
const FIRST_PATIENCE_MS = 10_000;

export class Channel {
  /** Only the first is on its way. @type {{ text: string, settle: (response: any) => void }[]} */
  #queue = [];
  /** @type {WebSocket | null} */ socket = null;
  #address = "";
  #timer = 0;
  #failures = 0;
  #patience = FIRST_PATIENCE_MS;
  #isClosed = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  /**
   * A server that has forgotten this tab gives another address, and the open requests go there.
   * @param {string} address
   */
  open(address) {
    if (address === this.#address) return;
    this.#address = address;
    this.#connect();
  }

  /** What has been asked is still delivered. */
  close() {
    this.#isClosed = true;
    if (!this.#queue.length) this.#hangUp();
  }

  /** @type {Ask} */
  ask = async (request) => {
    const text = JSON.stringify({ id: String(Math.random()), request });
    const { reply, error, rerun } = await new Promise((settle) => {
      if (this.#queue.push({ text, settle }) === 1) this.#send();
    });
    if (rerun) this.listener.rerun();
    if (error) throw new Error(error);
    return reply;
  };

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
  }

  #connect() {
    this.#hangUp();
    this.socket = new WebSocket(this.#address.replace(/^http/, "ws"));
    this.socket.onopen = () => {
      this.#failures = 0;
      this.listener.lost(false);
      this.#send();
    };
    this.socket.onmessage = ({ data }) => {
      this.#patience = FIRST_PATIENCE_MS;
      this.#queue.shift()?.settle(JSON.parse(data));
      this.#send();
    };
    this.socket.onclose = () => {
      clearTimeout(this.#timer);
      if (this.#isClosed && (!this.#queue.length || this.#failures > LAST_TRIES)) return;
      this.listener.lost(this.#failures > 0);
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** this.#failures++, LONGEST_PAUSE_MS);
      this.#timer = setTimeout(() => this.#connect(), pause);
    };
  }

  #send() {
    const [first] = this.#queue;
    if (!first && this.#isClosed) return this.#hangUp();
    if (!this.socket) return this.#connect();
    if (this.socket.readyState !== WebSocket.OPEN) return;
    clearTimeout(this.#timer);
    if (!first) return;
    this.socket.send(first.text);
    this.#timer = setTimeout(() => {
      this.#patience *= 2;
      this.#connect();
    }, this.#patience);
  }
}
