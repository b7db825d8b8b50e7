// What players and spectators are shown about an online game: its sides, its terms and its downloads.
import type { Color } from 'chessops/types';
import { Download } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import type { BoardState } from '../board/state.ts';
import { controlText, SPEED_NAMES, speedOf } from '../chess/clock.ts';
import { tip } from '../chess/line.ts';
import { PlayerBar } from '../table/player-bar.tsx';
import { CopyField } from '../ui/share.tsx';
import type { Mirror } from './mirror.ts';

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s`;

export const delayText = (delayS: number): string => (delayS % 60 ? `${delayS} s` : `${delayS / 60} min`);

export const pairing = (game: Game): string => `${game.white.name} vs ${game.black.name}`;

export function terms({ time_control, mode }: Pick<Game, 'time_control' | 'mode'>): string {
  const speed = time_control ? ` ${SPEED_NAMES[speedOf(time_control)]}` : '';
  return `${controlText(time_control)}${speed} · ${mode === 'rated' ? 'Rated' : 'Casual'}`;
}

export const PlayerLink = ({ name }: { name: string }): VNode => (
  <a class="player-link" href={path`/player/${name}`}>
    <bdi>{name}</bdi>
  </a>
);

export const BotMark = ({ of }: { of: { bot?: boolean } }): VNode | null =>
  of.bot ? <span class="bot">BOT</span> : null;

/** A guest has no rating to show. */
export const Rating = ({ of }: { of: Api['Side'] }): VNode | null =>
  of.guest ? null : <span class="soft rating">{of.rating}</span>;

export function Change({ by }: { by: number | null | undefined }): VNode | null {
  if (typeof by !== 'number') return null;
  return <span class={by < 0 ? 'loss' : 'gain'}>{by < 0 ? `−${-by}` : `+${by}`}</span>;
}

interface BarProps {
  mirror: Mirror;
  board: BoardState;
  color: Color;
  /** Shown after the rating. */
  children?: ComponentChildren;
  /** Shown before the clock. */
  aside?: ComponentChildren;
}

export function SideBar({ mirror, board, color, children, aside }: BarProps): VNode {
  const side = mirror.game.value[color];
  const credit = mirror.credit.value;
  const name = (
    <>
      <PlayerLink name={side.name} />
      <BotMark of={side} />
      <Rating of={side} />
      <Change by={side.rating_change} />
      {children}
    </>
  );
  const isToMove = !mirror.result.value && tip(board.game.line.value).position.turn === color;
  return (
    <PlayerBar
      board={board}
      color={color}
      name={name}
      isToMove={isToMove}
      clock={mirror.clock.value}
      control={mirror.control}
    >
      {credit?.color === color && <span class="badge strong">+{seconds(credit.ms)} back</span>}
      {aside}
    </PlayerBar>
  );
}

export function Info({ game, children }: { game: Game; children?: ComponentChildren }): VNode {
  const credited = [game.white, game.black].filter((side) => side.credited_ms > 0);
  return (
    <div class="info stack">
      <dl class="facts">
        <dt>Game</dt>
        <dd>{terms(game)}</dd>
        <dt>Began</dt>
        <dd>{new Date(game.created_at_ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}</dd>
        <dt>Spectators</dt>
        <dd>{game.broadcast_delay_s ? `${delayText(game.broadcast_delay_s)} behind` : 'See it live'}</dd>
        {game.tag && (
          <>
            <dt>Event</dt>
            <dd>
              <a href={path`/events/${game.tag}`}>{game.tag}</a>
            </dd>
          </>
        )}
        {credited.length > 0 && (
          <>
            <dt>Time given back</dt>
            <dd>{credited.map((side) => `${seconds(side.credited_ms)} to ${side.name}`).join(', ')}</dd>
          </>
        )}
      </dl>
      <CopyField label="Link" text={`${location.origin}/game/${game.game_id}`} />
      <a class="button" href={`/api/chess/games/${game.game_id}/pgn`} download={`${game.game_id}.pgn`}>
        <Download size={18} /> Download PGN
      </a>
      {children}
    </div>
  );
}
