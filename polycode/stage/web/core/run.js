// The browser's copy of the tree of steps.

import { readNode } from "./wire.js";

export class Run {
  constructor(view, setup) {
    this.view = view;
    this.setup = setup;
    this.nodes = new Map();
    this.fields = new Map();
    this.branches = [];
    this.newest = -1;
  }

  absorb(reply, fields) {
    for (const field of fields) this.fields.set(field.id, field);
    for (const node of reply.nodes) {
      if (node.id <= this.newest) continue;
      this.nodes.set(node.id, readNode(node, this.nodes, this.fields));
      this.newest = node.id;
    }
    const dropped = this.branches.some((old) => !reply.branches.some(({ id }) => id === old.id));
    this.branches = reply.branches.map((branch) => ({ ...branch, path: pathTo(this.nodes.get(branch.tip)) }));
    if (dropped) this.forgetUnreachable();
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
