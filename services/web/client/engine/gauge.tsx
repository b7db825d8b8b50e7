// What the engine shows on any screen: the advantage bar, an arrow, and its failure.

import type { DrawShape } from '@lichess-org/chessground/draw';
import type { Color } from 'chessops/types';
import type { VNode } from 'preact';
import { squaresOf } from '../board/ground.ts';
import { t } from '../language/translate.ts';
import { Prompt } from '../table/status.tsx';
import { Button } from '../ui/controls.tsx';
import type { Evaluator } from './evaluator.ts';
import { isMate, scoreText } from './score.ts';
import type { EngineWorker } from './worker.ts';

/** The bar is linear in the score, and full but for a sliver at this lead. */
const FULL_AT_CP = 800;

export function arrow(uci: string, brush: 'green' | 'blue' | 'paleBlue'): DrawShape {
  const [orig, dest] = squaresOf(uci);
  return { orig, dest, brush };
}

export function Gauge({ evaluator, orientation }: { evaluator: Evaluator; orientation: Color }): VNode {
  const score = evaluator.evaluation.value?.score;
  const lead = score === undefined ? 0 : Math.max(-1, Math.min(1, score / FULL_AT_CP));
  const text = score === undefined ? '' : scoreText(score);
  return (
    <div
      class={`gauge from-${orientation} ${score === undefined ? 'unknown' : ''}`}
      role="img"
      aria-label={text ? t('engine.score', { score: text }) : t('engine.no-score')}
    >
      <i style={{ height: `${50 + lead * (isMate(score ?? 0) ? 50 : 44)}%` }} />
      <span dir="ltr" class={lead < 0 ? 'for-black' : 'for-white'}>
        {text}
      </span>
    </div>
  );
}

export function EngineFailure({ worker }: { worker: EngineWorker }): VNode | null {
  if (worker.state.value !== 'failed') return null;
  const why = worker.isUnreachable ? t('engine.unreachable') : t('engine.failed');
  return (
    <Prompt text={<span role="alert">{why}</span>} urgent>
      <Button label={t('engine.retry')} look="primary" onClick={() => worker.retry()} />
    </Prompt>
  );
}
