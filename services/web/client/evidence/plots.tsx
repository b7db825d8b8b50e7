// The plots of a player's games and moves. Marks are placed in percent, so a plot fits any width and dots stay round.
import type { ComponentChildren, VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { secondsText } from '../chess/clock.ts';
import { dateText, t } from '../language/translate.ts';
import { percentText } from './finding.tsx';

type Game = Api['AnalysedGame'];
type Move = Api['AnalysedMove'];

/** Most honest games score within this many standard deviations. */
const HONEST_SPREAD = 2;
const QUICKEST_MS = 100;

const at = (share: number): string => `${(100 * share).toFixed(2)}%`;

interface PlotProps {
  title: string;
  note: string;
  /** Labels at even steps, from the top and from the left. */
  up: string[];
  across: string[];
  children: ComponentChildren;
}

const Plot = ({ title, note, up, across, children }: PlotProps): VNode => (
  <figure class="plot">
    <figcaption>
      <b>{title}</b> <small>{note}</small>
    </figcaption>
    <div dir="ltr">
      {[up, across].map((labels, axis) => (
        <div key={axis} class={axis === 0 ? 'up' : 'across'} aria-hidden="true">
          {labels.map((label, index) => (
            <bdi key={index}>{label}</bdi>
          ))}
        </div>
      ))}
      <svg role="img" aria-label={title}>
        {up.map((_, index) => (
          <line key={index} x2="100%" y1={at(index / (up.length - 1))} y2={at(index / (up.length - 1))} />
        ))}
        {children}
      </svg>
    </div>
  </figure>
);

/** The place of one of `count` columns side by side. */
function column(index: number, count: number): { x: string; width: string } {
  const width = Math.min(0.7 / count, 0.06);
  return { x: at((index + 0.5) / count - width / 2), width: at(width) };
}

export function ScoreByGame({ games }: { games: Game[] }): VNode | null {
  const inOrder = games.filter(({ assessment }) => assessment.moves > 0).toReversed();
  const [first, last] = [inOrder[0], inOrder.at(-1)];
  if (!first || !last) return null;
  const reach = Math.ceil(Math.max(HONEST_SPREAD + 1, ...inOrder.map(({ assessment }) => Math.abs(assessment.score))));
  const depth = (score: number): number => (reach - score) / (2 * reach);
  return (
    <Plot
      title={t('evidence.scores')}
      note={t('evidence.scores-note')}
      up={[`+${reach}`, '0', `−${reach}`]}
      across={[dateText(first.created_at_ms), dateText(last.created_at_ms)]}
    >
      <rect class="usual" y={at(depth(HONEST_SPREAD))} width="100%" height={at(HONEST_SPREAD / reach)} />
      {inOrder.map(({ game_id, opponent, assessment: { score } }, index) => (
        <rect
          key={game_id}
          class={score > HONEST_SPREAD ? 'marked' : 'plain'}
          {...column(index, inOrder.length)}
          y={at(depth(Math.max(score, 0)))}
          height={at(Math.max(Math.abs(score) / (2 * reach), 0.01))}
        >
          <title>{t('online.versus', { name: opponent })}</title>
        </rect>
      ))}
    </Plot>
  );
}

export function LossByMove({ moves }: { moves: Move[] }): VNode {
  const most = Math.max(1, ...moves.map(({ choice }) => Math.ceil(10 * (choice?.loss ?? 0)))) / 10;
  return (
    <Plot
      title={t('evidence.losses')}
      note={t('evidence.losses-note')}
      up={[most, most / 2, 0].map((share) => percentText(share))}
      across={[1, moves.length].map((number) => t('evidence.move', { number }))}
    >
      {moves.map(({ ply, lost_focus, choice }, index) => {
        const place = column(index, moves.length);
        const height = Math.max((choice?.loss ?? 0) / most, 0.015);
        return (
          <g key={ply}>
            {lost_focus && (
              <rect class="away" x={at(index / moves.length)} width={at(1 / moves.length)} height="100%" />
            )}
            {choice?.best && <circle class="marked" cx={at((index + 0.5) / moves.length)} cy="100%" r="3.5" />}
            {choice && !choice.best && <rect class="plain" {...place} y={at(1 - height)} height={at(height)} />}
          </g>
        );
      })}
    </Plot>
  );
}

export function TimeByDifficulty({ moves }: { moves: Move[] }): VNode | null {
  const timed = moves.flatMap(({ think_ms, choice }) => (choice && think_ms !== null ? { think_ms, ...choice } : []));
  if (timed.length === 0) return null;
  // Think times differ by factors, so each line is ten times the one below.
  const decadesOf = (ms: number): number => Math.log10(Math.max(ms, QUICKEST_MS) / QUICKEST_MS);
  const decades = Math.ceil(Math.max(2, ...timed.map(({ think_ms }) => decadesOf(think_ms))));
  return (
    <Plot
      title={t('evidence.times')}
      note={t('evidence.times-note')}
      up={Array.from({ length: decades + 1 }, (_, index) => secondsText(QUICKEST_MS * 10 ** (decades - index)))}
      across={[t('evidence.easy'), t('evidence.hard')]}
    >
      {timed.map(({ think_ms, difficulty, best }, index) => (
        <circle
          key={index}
          class={best ? 'marked faint' : 'hollow'}
          cx={at(difficulty)}
          cy={at(1 - decadesOf(think_ms) / decades)}
          r="3"
        />
      ))}
    </Plot>
  );
}
