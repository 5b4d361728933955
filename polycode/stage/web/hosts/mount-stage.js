// Puts a stage in a Streamlit component, and hands it each reply from the server.

import { Stage } from "../core/stage.js";
import { LAYOUTS } from "../layouts/all.js";

const stages = new Map();

export async function mount(parent, send, reply) {
  if (!stages.has(parent)) {
    // A change of page leaves the last stage behind.
    for (const [old, { retired }] of stages) if (!old.isConnected && stages.delete(old)) retired.abort();
    stages.set(parent, new Stage(parent, send, LAYOUTS[reply.layout]));
  }
  await stages.get(parent).receive(reply, send);
}
