// Reads what stage/wire.py writes.

import { sumOf } from "./model.js";

function unpack(text, Type) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Type(bytes.buffer);
}

export const bytesOf = (text) => unpack(text, Uint8Array);

/** A message in which each array that `types` names is unpacked. */
const unpacked = (sent, types) => ({
  ...sent,
  ...Object.fromEntries(Object.entries(types).map(([name, Type]) => [name, unpack(sent[name], Type)])),
});

const [Bytes, Signed, Indices, Floats] = [Uint8Array, Int8Array, Uint32Array, Float64Array];

export async function readSetup(sent) {
  const setup = unpacked(sent, { labels: Bytes, heldOut: Bytes, costs: Floats, positions: Floats });
  const { preferences, ungraded } = sent;
  const indices = { row: Indices, better: Indices, worse: Indices, group: Indices };
  if (preferences) setup.preferences = unpacked(preferences, { ...indices, margin: Floats, cost: Floats });
  if (ungraded) {
    const [weights, fields] = [unpack(ungraded.weights, Floats), await readFields(ungraded, setup)];
    setup.ungraded = { code: ungraded.code, weights, fields, objective: [] };
  }
  return setup;
}

/** Each field's values: `rows` as they are, `grid` in multiples of `unit`. */
export async function readFields(reply, setup) {
  if (!reply.fields.length) return [];
  const packed = new Response(unpack(reply.samples, Uint8Array)).body;
  const buffer = await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const rowBytes = 4 * setup.labels.length;
  const size = rowBytes + 2 * setup.grid[0] * setup.grid[1];
  return reply.fields.map((field, number) => {
    const start = number * size;
    const grid = new Int16Array(buffer.slice(start + rowBytes, start + size));
    for (let pass = 0; pass < 2; pass++) {
      for (let i = 1; i < grid.length; i++) grid[i] += grid[i - 1];
    }
    return { ...field, grid, rows: new Float32Array(buffer.slice(start, start + rowBytes)) };
  });
}

export const readRival = (sent) => ({
  ...unpacked(sent, { predicted: Signed, winners: Signed, leads: Float32Array }),
  doubts: Object.entries(sent.doubts).map(([kind, text]) => ({ kind, values: unpack(text, Float32Array) })),
});

export function readNode(node, nodes, fields) {
  const { evidence, terms } = node;
  const withFields = (sum) => ({
    ...unpacked(sum, { weights: Floats }),
    fields: sum.fields.map((id) => fields.get(id)),
  });
  return {
    ...withFields(node),
    parent: nodes.get(node.parent) ?? null,
    total: sumOf(node.objective),
    terms: terms && withFields(terms),
    evidence: evidence && {
      ...unpacked(evidence, { duals: Signed, targets: Signed }),
      field: fields.get(evidence.field),
    },
  };
}
