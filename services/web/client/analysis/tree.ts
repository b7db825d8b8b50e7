// A game with its variations. A node's first child continues its line.
import { opposite } from 'chessops/util';
import { after, type Line, PASS, type Ply, plyAt } from '../chess/line.ts';

export interface Node extends Ply {
  readonly parent?: Node;
  readonly children: Node[];
  /** A comment that stands before the move. */
  preface?: string;
  /** With commands such as `[%eval 0.2]` in it, but for the clock's. */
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

/** Of a study, variations included. */
export const MAX_MOVES = 5000;

export const rootAt = (ply: Ply): Node => ({ ...ply, children: [] });

/** The child that `ply` is, which is added if it is new. */
export function branch(parent: Node, ply: Ply): Node {
  const known = parent.children.find((child) => child.uci === ply.uci);
  if (known) return known;
  const child = { ...ply, parent, children: [] };
  parent.children.push(child);
  return child;
}

/** The position with the other side to move. There is none in check, or once the game is over. */
export function afterPass({ variant, position: before }: Ply): Ply | undefined {
  if (before.isCheck() || before.isEnd()) return undefined;
  const position = before.clone();
  position.turn = opposite(before.turn);
  position.epSquare = undefined;
  position.halfmoves++;
  if (before.turn === 'black') position.fullmoves++;
  return { ...plyAt(variant, position), before, uci: PASS, san: '--' };
}

/** Adds moves until one is illegal, and returns the last node reached. */
export function grow(from: Node, moves: readonly string[]): Node {
  let node = from;
  for (const uci of moves) {
    const next = after(node, uci);
    if (!next) break;
    node = branch(node, next);
  }
  return node;
}

/** Follows moves for as long as the tree has them. */
export function descend(from: Node, moves: readonly string[]): Node {
  let node = from;
  for (const uci of moves) {
    const next = node.children.find((child) => child.uci === uci);
    if (!next) break;
    node = next;
  }
  return node;
}

export function allNodes(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/** The variations that are written after this move. */
export const alternativesTo = (node: Node): Node[] =>
  node.parent?.children[0] === node ? node.parent.children.slice(1) : [];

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
