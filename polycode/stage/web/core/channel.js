// The browser's half of the conversation. stage/session.py describes it.

const RESEND_MS = 4000;

export class Channel {
  /** `describe` says what the browser holds and wants; `connected` whether it is still on a page. */
  constructor(send, describe, connected) {
    Object.assign(this, { send, describe, connected });
    this.client = Math.random().toString(36).slice(2);
    this.commandCount = 0;
    this.number = 0;
    this.forget();
  }

  command(command) {
    this.commands.push({ ...command, number: ++this.commandCount });
    // If an answer is on its way, the next request will carry this.
    if (!this.waiting) this.post();
  }

  post() {
    clearTimeout(this.timer);
    if (!this.connected()) return;
    this.waiting = true;
    this.sentAt = performance.now();
    const { client, commands } = this;
    this.send({ ...this.describe(), client, commands: [...commands], number: ++this.number });
    this.timer = setTimeout(() => this.post(), RESEND_MS * Math.min(2 ** this.resends++, 8));
  }

  /** Take note of a reply. Returns the milliseconds it took, or 0 if it answers no open request. */
  settle(reply) {
    if (reply.client !== this.client) return 0;
    this.commands = this.commands.filter((command) => command.number > reply.commandsDone);
    if (!this.waiting || reply.answers < this.number) return 0;
    clearTimeout(this.timer);
    this.waiting = false;
    this.resends = 0;
    return performance.now() - this.sentAt;
  }

  /** Commands meant for a scene that is gone must not reach another. */
  forget() {
    this.commands = [];
    this.waiting = false;
    this.resends = 0;
  }
}
