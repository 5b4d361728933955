import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { Channel } from "../../../polycode/stage/web/core/channel.js";
import { isSolved, Player, STOPS } from "../../../polycode/stage/web/core/player.js";
import { Run } from "../../../polycode/stage/web/core/run.js";
import { readFields } from "../../../polycode/stage/web/core/wire.js";

const KINDS = ["start", "column", "column", "embedding", "code", "column", "embedding", "stopped"];
const branch = (count) => ({
  path: KINDS.slice(0, count).map((kind, id) => ({ id, kind })),
  done: count === KINDS.length,
});

test("the player follows the solver until it meets its goal", () => {
  const player = new Player(() => {});
  player.enter(branch(2));
  player.forward(isSolved);
  assert.deepEqual([player.index, player.wanted], [1, "embedding"]);
  player.update(branch(8));
  assert.deepEqual([player.index, player.busy, player.wanted], [3, false, false]);
  player.forward(STOPS["half-step"]);
  assert.equal(player.node.kind, "code");
  player.back(STOPS.round);
  assert.equal(player.index, 3);
});

/** A channel whose sockets are ours to open, answer and cut. */
function testChannel({ mock }) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const [sockets, heard] = [[], []];
  globalThis.WebSocket = class {
    static OPEN = 1;
    sent = [];
    constructor(address) {
      sockets.push(Object.assign(this, { address }));
    }
    send = (text) => this.sent.push(JSON.parse(text));
    close = () => (this.readyState = 3);
    open = () => ((this.readyState = 1), this.onopen());
    answer = (response) => this.onmessage({ data: JSON.stringify(response) });
  };
  const channel = new Channel({ rerun: () => heard.push("rerun"), lost: (is) => is && heard.push("lost") });
  channel.open("https://localhost/a");
  sockets[0].open();
  return { channel, sockets, heard };
}

test("requests go one at a time, and the open one is repeated on a new connection", async (context) => {
  const { channel, sockets, heard } = testChannel(context);
  const answers = [channel.ask("undo"), channel.ask("redo")];
  sockets[0].onclose();
  context.mock.timers.tick(200);
  sockets[1].onclose();
  context.mock.timers.tick(400);
  sockets[2].open();
  assert.deepEqual([sockets[2].address, sockets[2].sent], ["wss://localhost/a", sockets[0].sent]);
  sockets[2].answer({ reply: 1, rerun: true });
  assert.equal(sockets[2].sent[1].request, "redo");
  sockets[2].answer({ error: "It failed." });
  assert.equal(await answers[0], 1);
  await assert.rejects(answers[1], /It failed/);
  assert.deepEqual(heard, ["lost", "rerun"]);
});

test("a connection that has gone silent is replaced", (context) => {
  const { channel, sockets } = testChannel(context);
  context.mock.timers.tick(60_000);
  channel.ask("undo");
  context.mock.timers.tick(10_000);
  sockets[1].open();
  assert.deepEqual([sockets.length, sockets[0].readyState, sockets[1].sent], [2, 3, sockets[0].sent]);
});

test("a channel that is closed still delivers what it was asked", (context) => {
  const { channel, sockets } = testChannel(context);
  for (const request of ["move", "pin"]) channel.ask(request);
  channel.close();
  sockets[0].answer({});
  sockets[0].onclose();
  context.mock.timers.tick(200);
  sockets[1].open();
  assert.deepEqual([sockets[1].sent[0].request, sockets[1].readyState], ["pin", 1]);
  sockets[1].answer({});
  assert.equal(sockets[1].readyState, 3);
});

test("a field's grid is summed back from its second differences", async () => {
  const parts = [Float32Array.of(1.5), Int16Array.of(5, -3, 1, -14)];
  const samples = deflateSync(Buffer.concat(parts.map(({ buffer }) => Buffer.from(buffer))));
  const reply = { fields: [{ id: 0, unit: 1 }], samples: samples.toString("base64") };
  const [field] = await readFields(reply, { labels: [0], grid: [2, 2] });
  assert.deepEqual([[...field.rows], [...field.grid]], [[1.5], [5, 7, 10, -1]]);
});

test("a dropped branch takes its own steps and fields with it", () => {
  const node = (id, parent, fields) => ({ id, parent, fields, objective: [0, 0, 0], weights: "" });
  const run = new Run("view", {});
  const nodes = [node(0, null, []), node(1, 0, [7]), node(2, 0, [7, 8])];
  const branches = [
    { id: 0, tip: 1 },
    { id: 2, tip: 2 },
  ];
  run.absorb({ nodes, branches }, [{ id: 7 }, { id: 8 }]);
  run.absorb({ nodes: [], branches: branches.slice(0, 1) }, []);
  assert.deepEqual([[...run.nodes.keys()], [...run.fields.keys()]], [[0, 1], [7]]);
});
