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

test("a command is repeated until the server has done it", () => {
  const sent = [];
  const channel = new Channel(
    (request) => sent.push(request),
    () => ({}),
    () => true,
  );
  const answer = (answers, commandsDone) => channel.settle({ client: channel.client, answers, commandsDone });
  channel.command({ type: "undo" });
  channel.command({ type: "redo" });
  channel.settle({ client: "another tab", answers: 9, commandsDone: 9 });
  assert.deepEqual([sent.length, channel.waiting], [1, true]);
  answer(1, 1);
  channel.post();
  assert.deepEqual(sent[1].commands, [{ type: "redo", number: 2 }]);
  answer(2, 2);
  assert.deepEqual([channel.commands, channel.waiting], [[], false]);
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
