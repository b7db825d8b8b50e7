// Where a study comes from: an online game, a game of this browser's, a FEN, or the last analysis.
import type { Color } from 'chessops/types';
import { get, path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { readFen } from '../chess/fen.ts';
import { automaticEnd, moverOf, replay, startAt } from '../chess/line.ts';
import { type Result, resultOf, SIDE_NAMES } from '../chess/result.ts';
import type { ComputerRecord } from '../computer/game.ts';
import type { GameRecord } from '../local/game.ts';
import { ownColor } from '../online/page.tsx';
import { load } from '../shell/storage.ts';
import { readGame, splitGames } from './pgn-reader.ts';
import { branch, type Node, rootAt, type Study } from './tree.ts';

const RESULT_TAGS: Record<Result['status'], string> = {
  white_won: '1-0',
  black_won: '0-1',
  draw: '1/2-1/2',
  aborted: '*',
};

export interface Opened {
  readonly study: Study;
  readonly side: Color;
  /** A finished game is reviewed without another click. */
  readonly startsReview?: boolean;
}

export const studyAt = (fen?: string): Study => ({ tags: new Map(), root: rootAt(fen ? readFen(fen) : startAt()) });

function openRecord(record: GameRecord, names: Record<Color, string>, side: Color): Opened {
  const line = replay(record.fen, record.moves);
  const root = rootAt(line[0]);
  line
    .slice(1)
    .reduce<Node>(
      (parent, ply, index) => Object.assign(branch(parent, ply), { clockMs: record.times[index]?.[moverOf(ply)] }),
      root,
    );
  const result = record.ending ?? automaticEnd(line);
  const tags = new Map(
    Object.entries({ White: names.white, Black: names.black, Result: result ? RESULT_TAGS[result.status] : '*' }),
  );
  if (record.control) tags.set('TimeControl', `${record.control.base_ms / 1000}+${record.control.increment_ms / 1000}`);
  return { study: { tags, root }, side, startsReview: !!result };
}

async function openOnline(id: string, side: Color): Promise<Opened> {
  const game = await get<Game>(path`/chess/games/${id}`);
  if (game.status === 'active' && ownColor(game)) throw new Error('You can analyse your game once it is over.');
  const { moves } = await get<Api['MoveList']>(path`/chess/games/${id}/moves`);
  const times = game.time_control
    ? moves.map((move) => ({ white: move.white_ms ?? 0, black: move.black_ms ?? 0 }))
    : [];
  const record = {
    fen: game.initial_fen,
    control: game.time_control,
    moves: game.moves,
    times,
    ending: resultOf(game),
  };
  return openRecord(record, { white: game.white.name, black: game.black.name }, side);
}

export async function openFrom(query: URLSearchParams): Promise<Opened> {
  const { game, from, fen, side } = Object.fromEntries(query);
  if (game) return openOnline(game, side === 'black' ? side : 'white');
  if (fen) {
    const study = studyAt(fen);
    return { study, side: study.root.position.turn };
  }
  const local = from === 'local' && load<GameRecord>('local');
  if (local) return openRecord(local, SIDE_NAMES, 'white');
  const versus = from === 'computer' && load<ComputerRecord>('computer');
  if (versus) {
    const bot = `${versus.bot.name} bot`;
    return openRecord(versus, { white: bot, black: bot, [versus.side]: 'You' }, versus.side);
  }
  const last = load<{ pgn: string; side: Color }>('analysis');
  const [raw] = last ? splitGames(last.pgn) : [];
  return { study: raw ? readGame(raw) : studyAt(), side: last?.side ?? 'white' };
}
