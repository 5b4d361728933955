// The browser's copy of the tree of steps.

import { readNode, readRival } from "./wire.js";

/** The classic methods need rows with one label each. */
export const hasRivals = (setup) => setup.canLearn && !setup.grades;

export class Run {
  constructor(view, setup) {
    this.view = view;
    this.setup = setup;
    this.nodes = new Map();
    this.fields = new Map();
    this.branches = [];
    this.newest = -1;
    this.rivals = new Map();
    this.rivalProgress = 0;
  }

  absorb(reply, fields) {
    for (const field of fields) this.fields.set(field.id, field);
    for (const node of reply.nodes) {
      if (node.id <= this.newest) continue;
      this.nodes.set(node.id, readNode(node, this.nodes, this.fields));
      this.newest = node.id;
    }
    for (const rival of reply.rivals ?? []) this.rivals.set(rival.name, readRival(rival));
    this.rivalProgress = (reply.rivalProgress ?? 0) % 1;
    const dropped = this.branches.some((old) => !reply.branches.some(({ id }) => id === old.id));
    this.branches = reply.branches.map((branch) => ({ ...branch, path: pathTo(this.nodes.get(branch.tip)) }));
    if (dropped) this.forgetUnreachable();
  }

  /** A step that is no part of the tree. Its own fields are not kept. */
  readAside(step, fields) {
    return readNode(step, this.nodes, new Map([...this.fields, ...fields.map((field) => [field.id, field])]));
  }

  branch(id) {
    return this.branches.find((branch) => branch.id === id) ?? this.branches.at(-1);
  }

  forgetUnreachable() {
    const live = this.branches.flatMap((branch) => branch.path);
    const fields = live.flatMap((node) => [
      ...node.fields,
      ...(node.terms?.fields ?? []),
      ...(node.evidence ? [node.evidence.field] : []),
    ]);
    this.nodes = new Map(live.map((node) => [node.id, node]));
    this.fields = new Map(fields.map((field) => [field.id, field]));
  }
}

function pathTo(tip) {
  const path = [];
  for (let node = tip; node; node = node.parent) path.push(node);
  return path.reverse();
}
