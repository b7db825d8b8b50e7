// The moves of a study: the main line in columns, and its comments and variations between the rows.
import { Fragment, type VNode } from 'preact';
import { moverOf, numberLabel } from '../chess/line.ts';
import { seconds } from '../online/sides.tsx';
import { MoveCell, Sheet } from '../table/moves.tsx';
import { thinkMs, VERDICTS } from './judgement.ts';
import type { Analysis } from './state.ts';
import { continuation, glyphOf, type Node } from './tree.ts';

const alternativesTo = (node: Node): Node[] => (node.parent?.children[0] === node ? node.parent.children.slice(1) : []);

function Glyph({ node }: { node: Node }): VNode | null {
  const verdict = VERDICTS.find(({ nag }) => node.nags?.includes(nag));
  return node.nags ? <span class={verdict?.name.toLowerCase()}>{glyphOf(node)}</span> : null;
}

/** Plain functions, not components: the tree is edited in place, which a component's props would not show. */
function variation(analysis: Analysis, first: Node): VNode[] {
  return [first, ...continuation(first)].map((node, index, nodes) => {
    const previous = nodes[index - 1];
    const needsNumber = !previous || moverOf(node) === 'white' || alternativesTo(previous).length > 0;
    return (
      <Fragment key={node.fen}>
        <button
          type="button"
          tabIndex={-1}
          class="move"
          aria-current={node === analysis.node.value}
          onClick={() => analysis.select(node)}
        >
          {needsNumber && `${numberLabel(node)} `}
          {node.san}
          {glyphOf(node)}
        </button>
        {node.comment && <q>{node.comment}</q>}
        {alternativesTo(node).map((other) => (
          <span key={other.uci}>({variation(analysis, other)})</span>
        ))}
      </Fragment>
    );
  });
}

export function TreeView({ analysis }: { analysis: Analysis }): VNode {
  void analysis.line.value;
  const { root } = analysis.study;
  const verdicts = new Map(analysis.judgements.value.map(({ node, verdict }) => [node, verdict]));
  const hasAside = (node: Node | undefined): boolean =>
    !!node && (!node.parent || !!node.comment || alternativesTo(node).length > 0);
  const row = (node: Node): VNode => {
    const ms = thinkMs(analysis.study, node);
    const verdict = verdicts.get(node);
    return (
      <Fragment key={node.fen}>
        <MoveCell
          ply={node}
          startsRow={hasAside(node.parent)}
          isCurrent={node === analysis.node.value}
          onClick={() => analysis.select(node)}
        >
          <Glyph node={node} />
          {ms !== undefined && <small>{seconds(ms)}</small>}
        </MoveCell>
        {hasAside(node) && (
          <div class="aside">
            {verdict && (
              <p>
                <b class={verdict.name.toLowerCase()}>{verdict.name}.</b> Better was:
              </p>
            )}
            {node.comment && <q>{node.comment}</q>}
            {alternativesTo(node).map((other) => (
              <p key={other.uci}>{variation(analysis, other)}</p>
            ))}
          </div>
        )}
      </Fragment>
    );
  };
  return (
    <Sheet board={analysis.board}>
      {root.comment && <q class="aside">{root.comment}</q>}
      {continuation(root).map(row)}
      {root.children.length === 0 && <p class="empty">Make a move for either side, or import a game.</p>}
    </Sheet>
  );
}
