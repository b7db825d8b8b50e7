// A game with its variations. A node's first child continues its line.
import type { Line, Ply } from '../chess/line.ts';

export interface Node extends Ply {
  readonly parent?: Node;
  readonly children: Node[];
  comment?: string;
  /** PGN's numeric annotation glyphs. */
  nags?: number[];
  /** The mover's clock after the move. */
  clockMs?: number;
}

export interface Study {
  readonly tags: Map<string, string>;
  readonly root: Node;
}

/** The glyphs from $1 to $6. */
export const GLYPHS = ['!', '?', '!!', '??', '!?', '?!'];

export const glyphOf = (node: Node): string => node.nags?.map((nag) => GLYPHS[nag - 1]).find(Boolean) ?? '';

export const rootAt = (ply: Ply): Node => ({ ...ply, children: [] });

/** The child that `ply` is, which is added if it is new. */
export function branch(parent: Node, ply: Ply): Node {
  const known = parent.children.find((child) => child.uci === ply.uci);
  if (known) return known;
  const child = { ...ply, parent, children: [] };
  parent.children.push(child);
  return child;
}

export function pathTo(node: Node): Line<Node> {
  const path: [Node, ...Node[]] = [node];
  while (path[0].parent) path.unshift(path[0].parent);
  return path;
}

export function continuation(node: Node): Node[] {
  const nodes: Node[] = [];
  for (let next = node.children[0]; next; next = next.children[0]) nodes.push(next);
  return nodes;
}

export const lineThrough = (node: Node): Line<Node> => [...pathTo(node), ...continuation(node)];

export const isOnMainLine = (node: Node): boolean =>
  pathTo(node).every((step) => !step.parent || step.parent.children[0] === step);

export function makeMainLine(node: Node): void {
  for (const step of pathTo(node)) step.parent?.children.sort((a, b) => Number(b === step) - Number(a === step));
}

export function prune(node: Node): void {
  node.parent?.children.splice(node.parent.children.indexOf(node), 1);
}
