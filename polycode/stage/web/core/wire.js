// Reads what stage/wire.py writes.

function unpack(text, Type) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Type(bytes.buffer);
}

export const bytesOf = (text) => unpack(text, Uint8Array);

export async function readSetup(sent) {
  const setup = {
    ...sent,
    labels: unpack(sent.labels, Uint8Array),
    heldOut: unpack(sent.heldOut, Uint8Array),
    costs: unpack(sent.costs, Float64Array),
    positions: unpack(sent.positions, Float64Array),
  };
  const { preferences, ungraded } = sent;
  if (preferences) {
    const read = ([name, text]) => [
      name,
      unpack(text, ["margin", "cost"].includes(name) ? Float64Array : Uint32Array),
    ];
    setup.preferences = Object.fromEntries(Object.entries(preferences).map(read));
  }
  if (ungraded) {
    const fields = await readFields(ungraded, setup);
    setup.ungraded = {
      code: ungraded.code,
      weights: unpack(ungraded.weights, Float64Array),
      fields,
      objective: [],
    };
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
  ...sent,
  predicted: unpack(sent.predicted, Int8Array),
  winners: unpack(sent.winners, Int8Array),
  leads: unpack(sent.leads, Float32Array),
  doubts: Object.entries(sent.doubts).map(([kind, text]) => ({ kind, values: unpack(text, Float32Array) })),
});

export function readNode(node, nodes, fields) {
  const { evidence, terms } = node;
  return {
    ...node,
    parent: nodes.get(node.parent) ?? null,
    total: node.objective[0] + node.objective[1] + node.objective[2],
    fields: node.fields.map((id) => fields.get(id)),
    weights: unpack(node.weights, Float64Array),
    terms: terms && {
      ...terms,
      fields: terms.fields.map((id) => fields.get(id)),
      weights: unpack(terms.weights, Float64Array),
    },
    evidence: evidence && {
      ...evidence,
      field: fields.get(evidence.field),
      duals: unpack(evidence.duals, Int8Array),
      targets: unpack(evidence.targets, Int8Array),
    },
  };
}
