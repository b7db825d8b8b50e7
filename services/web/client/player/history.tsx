// A player's finished games, a page at a time.
import { opposite } from 'chessops/util';
import { Download, SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { explanation, resultOf, winnerOf } from '../chess/result.ts';
import { BotMark, Change, Rating, terms } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Await, Card } from '../ui/page.tsx';
import { dateText } from './rating-graph.tsx';

const PAGE_SIZE = '10';

function GameRow({ game, playerId }: { game: Game; playerId: string }): VNode | null {
  const result = resultOf(game);
  if (!result) return null;
  const color = game.white.id === playerId ? 'white' : 'black';
  const opponent = game[opposite(color)];
  const winner = winnerOf(result);
  const undecided = result.status === 'draw' ? 'Drew' : 'Aborted';
  return (
    <li class="entry">
      <Diagram fen={game.fen} lastMove={game.moves.at(-1)} side={color} />
      <div>
        <a class="player-link" href={`/game/${game.game_id}`}>
          <span class={winner && (winner === color ? 'gain' : 'loss')}>
            {winner ? (winner === color ? 'Won' : 'Lost') : undecided}
          </span>{' '}
          vs <bdi>{opponent.name}</bdi>
          <BotMark of={opponent} /> <Rating of={opponent} />
        </a>
        <small>
          {explanation(result)} · {terms(game)} · {dateText(game.created_at_ms)}
        </small>
      </div>
      <Change by={game[color].rating_change} />
      <Button label="Analyse" icon={SearchCheck} look="icon" href={`/analysis?game=${game.game_id}&side=${color}`} />
    </li>
  );
}

export function History({ profile }: { profile: Api['Profile'] }): VNode {
  /** The cursors of the pages up to the one on show. */
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const route = path`/players/${profile.name}/games?limit=${PAGE_SIZE}` + (cursor ? path`&cursor=${cursor}` : '');
  const page = useLoaded(route, () => get<Api['HistoryPage']>(route));
  const download = (
    <a class="button" href={path`/api/players/${profile.name}/pgn`} download={`${profile.name}.pgn`}>
      <Download size={18} /> PGN
    </a>
  );
  return (
    <Card title="Games" aside={download}>
      <Await loaded={page}>
        {({ games, next_cursor }) => (
          <>
            {games.length === 0 && <p class="empty">No finished games yet.</p>}
            <ul class="entries">
              {games.map((game) => (
                <GameRow key={game.game_id} game={game} playerId={profile.id} />
              ))}
            </ul>
            {(cursor || next_cursor) && (
              <div class="row even">
                <Button label="Newer" disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))} />
                <Button
                  label="Older"
                  disabled={!next_cursor}
                  onClick={() => setCursors([...cursors, next_cursor ?? ''])}
                />
              </div>
            )}
          </>
        )}
      </Await>
    </Card>
  );
}
