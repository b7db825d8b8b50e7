// The line at the top of the panel: whose turn it is, or what waits for the player's answer.
import type { Color } from 'chessops/types';
import type { ComponentChildren, VNode } from 'preact';
import type { BoardState } from '../board/state.ts';
import { numberLabel, tip } from '../chess/line.ts';
import { explanation, headline, type Result, SIDE_NAMES } from '../chess/result.ts';
import { Button } from '../ui/controls.tsx';

interface PromptProps {
  text: ComponentChildren;
  urgent?: boolean;
  children?: ComponentChildren;
}

export const Prompt = ({ text, urgent, children }: PromptProps): VNode => (
  <div class={`prompt ${urgent ? 'urgent' : ''}`}>
    <p>{text}</p>
    {children}
  </div>
);

interface Props {
  board: BoardState;
  result: Result | undefined;
  /** The side of the player who reads this, if it is one side. */
  viewer?: Color;
  /** What to say instead of whose turn it is. */
  text?: ComponentChildren;
  children?: ComponentChildren;
}

export function Status({ board, result, viewer, text, children }: Props): VNode {
  const staged = board.staged.value;
  const premove = board.game.premove?.value;
  const cancel = <Button label="Cancel" onClick={() => board.cancel()} />;
  if (result) {
    return (
      <Prompt text={headline(result, viewer)}>{children ?? <span class="latest">{explanation(result)}</span>}</Prompt>
    );
  }
  if (staged) {
    return (
      <Prompt text={`Play ${staged.san}?`} urgent>
        {cancel}
        <Button label="Confirm" look="primary" onClick={() => board.confirm()} />
      </Prompt>
    );
  }
  if (premove) return <Prompt text={`Premove ${premove.slice(0, 2)}–${premove.slice(2)}`}>{cancel}</Prompt>;
  if (!board.isLive.value) {
    return (
      <Prompt text="An earlier position" urgent>
        <Button label="Back to live" look="primary" onClick={() => board.view(Infinity)} />
      </Prompt>
    );
  }
  const latest = tip(board.game.line.value);
  const { position } = latest;
  const turn = position.turn === viewer ? 'Your turn' : `${SIDE_NAMES[position.turn]} to move`;
  return (
    <Prompt text={text ?? `${turn}${position.isCheck() ? ' · check' : ''}`}>
      {latest.san && <span class="latest">{`${numberLabel(latest)} ${latest.san}`}</span>}
      {children}
    </Prompt>
  );
}
