// A player's finished games, a page at a time.
import { opposite } from 'chessops/util';
import { SearchCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { get, path } from '../api/http.ts';
import type { Api, Game } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { explanation, resultOf, winnerOf } from '../chess/result.ts';
import { dateText, rich, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { BotMark, Change, Rating, terms } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { Await, Card } from '../ui/page.tsx';
import { Pager, usePages } from '../ui/pager.tsx';
import { DownloadButton } from '../ui/share.tsx';

const PAGE_SIZE = '10';

function GameRow({ game, playerId }: { game: Game; playerId: string }): VNode | null {
  const result = resultOf(game);
  if (!result) return null;
  const color = game.white.id === playerId ? 'white' : 'black';
  const opponent = game[opposite(color)];
  const winner = winnerOf(result);
  const undecided = result.status === 'draw' ? t('player.drew') : t('player.aborted');
  return (
    <li class="entry">
      <Diagram fen={game.fen} lastMove={game.moves.at(-1)} side={color} />
      <div>
        <a class="player-link" href={`/game/${game.game_id}`}>
          <span class={winner && (winner === color ? 'gain' : 'loss')}>
            {winner ? (winner === color ? t('player.won') : t('player.lost')) : undecided}
          </span>{' '}
          {rich('online.versus', { name: <bdi>{opponent.name}</bdi> })}
          <BotMark of={opponent} /> <Rating of={opponent} />
        </a>
        <small>
          {explanation(result)} · {terms(game)} · {dateText(game.created_at_ms)}
        </small>
      </div>
      <Change by={game[color].rating_change} />
      <Button
        label={t('online.analyse')}
        icon={SearchCheck}
        look="icon"
        href={`/analysis?game=${game.game_id}&side=${color}`}
      />
    </li>
  );
}

export function History({ profile }: { profile: Api['Profile'] }): VNode {
  const pages = usePages();
  const { cursor } = pages;
  const route = path`/players/${profile.name}/games?limit=${PAGE_SIZE}` + (cursor ? path`&cursor=${cursor}` : '');
  const page = useCurrent(route, () => get<Api['HistoryPage']>(route));
  const download = (
    <DownloadButton label={t('player.pgn')} route={path`/players/${profile.name}/pgn`} name={`${profile.name}.pgn`} />
  );
  return (
    <Card title={t('player.games')} aside={download}>
      <Await loaded={page}>
        {({ games, next_cursor }) => (
          <>
            {games.length === 0 && <p class="empty">{t('player.no-games')}</p>}
            <ul class="entries">
              {games.map((game) => (
                <GameRow key={game.game_id} game={game} playerId={profile.id} />
              ))}
            </ul>
            <Pager pages={pages} next={next_cursor} />
          </>
        )}
      </Await>
    </Card>
  );
}
