// Writes a study as PGN, with its variations, glyphs, comments and clocks.
import { INITIAL_FEN } from 'chessops/fen';
import { ChildNode, defaultGame, makeComment, makePgn, type Node as PgnNode, type PgnNodeData } from 'chessops/pgn';
import type { Node, Study } from './tree.ts';

function commentsOf({ comment, clockMs }: Node): string[] {
  const text = makeComment({ text: comment, clock: clockMs === undefined ? undefined : clockMs / 1000 });
  return text ? [text] : [];
}

export function writePgn({ tags, root }: Study): string {
  const game = { ...defaultGame<PgnNodeData>(), comments: commentsOf(root) };
  for (const [name, value] of tags) if (!/^(fen|setup)$/i.test(name)) game.headers.set(name, value);
  if (root.fen !== INITIAL_FEN) game.headers.set('SetUp', '1').set('FEN', root.fen);
  // A loop, because a long game is too deep for recursion.
  const unvisited: [Node, PgnNode<PgnNodeData>][] = [[root, game.moves]];
  for (const [node, written] of unvisited) {
    for (const child of node.children) {
      const copy = new ChildNode<PgnNodeData>({ san: child.san ?? '', nags: child.nags, comments: commentsOf(child) });
      written.children.push(copy);
      unvisited.push([child, copy]);
    }
  }
  return makePgn(game);
}
