// The running games, with a way to end one, and for an organiser the events and their exports.
import { Plus, Scale } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { hasRole } from '../account/own.ts';
import { get, path, request } from '../api/http.ts';
import { randomId } from '../api/identity.ts';
import type { Api, Game } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { EventEvidence } from '../evidence/event.tsx';
import { rich, t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { pairing, terms } from '../online/sides.tsx';
import { notify } from '../shell/notices.ts';
import { Button, Select, TextField } from '../ui/controls.tsx';
import { type Closable, DialogButton, FormDialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { Await, Card, Page } from '../ui/page.tsx';
import { DownloadButton } from '../ui/share.tsx';
import { useReason } from './reason.tsx';

const REFRESH_MS = 5000;
const MOST_SHOWN = 40;

interface Props {
  game: Game;
  onChange: () => void;
}

function EndGame({ game, onChange, onClose }: Props & Closable): VNode {
  const [result, setResult] = useState<Api['Verdict']>('aborted');
  const [key] = useState(randomId);
  const attempt = useAttempt('reason');
  const [field, reason] = useReason(attempt.at.reason);
  const end = async (): Promise<void> => {
    const body: Api['Adjudication'] = { result, reason: reason(), idempotency_key: `${key}-${result}` };
    await request('POST', path`/console/games/${game.game_id}/end`, body);
    notify(t('moderation.done'));
    onClose();
    onChange();
  };
  const verdicts = {
    aborted: t('rounds.abort'),
    white_won: `1–0 · ${t('rounds.wins', game.white)}`,
    black_won: `0–1 · ${t('rounds.wins', game.black)}`,
    draw: `½–½ · ${t('chess.draw')}`,
  };
  return (
    <FormDialog
      title={pairing(game)}
      answer={t('rounds.end')}
      look="danger"
      attempt={attempt}
      onSubmit={end}
      onClose={onClose}
    >
      <Select label={t('table.result')} options={verdicts} value={result} onChange={setResult} />
      {field}
    </FormDialog>
  );
}

export function EndButton({ describedBy, ...props }: Props & { describedBy?: string }): VNode {
  return (
    <DialogButton label={t('rounds.end')} describedBy={describedBy}>
      {(close) => <EndGame {...props} onClose={close} />}
    </DialogButton>
  );
}

function Running({ game, onChange }: Props): VNode {
  const id = useId();
  return (
    <li class="entry setting">
      <Diagram fen={game.fen} lastMove={game.moves.at(-1)} />
      <div>
        <a id={id} class="player-link" href={`/game/${game.game_id}`}>
          {pairing(game)}
        </a>
        <small>
          {terms(game)}
          {game.tag && (
            <>
              {' '}
              · <bdi>{game.tag}</bdi>
            </>
          )}
        </small>
      </div>
      <EndButton game={game} onChange={onChange} describedBy={id} />
    </li>
  );
}

function RunningGames(): VNode {
  const list = useCurrent('games', () => get<Api['GameList']>('/console/games'), REFRESH_MS);
  const [typed, setTyped] = useState('');
  const fits = ({ white, black, tag }: Game): boolean =>
    `${white.name} ${black.name} ${tag ?? ''}`.toLowerCase().includes(typed.trim().toLowerCase());
  return (
    <Card title={t('rounds.running')}>
      <Await loaded={list}>
        {({ games }) => (
          <>
            {games.length === 0 && <p class="soft">{t('rounds.none-running')}</p>}
            {(games.length > MOST_SHOWN || typed) && (
              <TextField label={t('rounds.find', { count: games.length })} value={typed} onChange={setTyped} />
            )}
            <ul class="entries">
              {games
                .filter(fits)
                .slice(0, MOST_SHOWN)
                .map((game) => (
                  <Running key={game.game_id} game={game} onChange={list.reload} />
                ))}
            </ul>
          </>
        )}
      </Await>
    </Card>
  );
}

function Exports({ tag, count }: { tag: string; count: number }): VNode {
  const id = useId();
  const download = (kind: string, label: string, name: string): VNode => (
    <DownloadButton label={label} describedBy={id} route={path`/console/events/${tag}/${kind}`} name={name} />
  );
  return (
    <li class="entry setting">
      <div>
        <a id={id} class="player-link" href={path`/events/${tag}`}>
          <bdi>{tag}</bdi>
        </a>
        <small>{t('player.game-count', { count })}</small>
      </div>
      <span class="row">
        {download('results', t('player.results'), `${tag} results.csv`)}
        {download('standings', t('watch.standings'), `${tag} standings.csv`)}
        {download('pgn', t('player.pgn'), `${tag}.pgn`)}
        <Button label={t('evidence.title')} icon={Scale} describedBy={id} href={path`/console/events/${tag}`} />
      </span>
    </li>
  );
}

function Events(): VNode {
  const list = useCurrent('events', () => get<Api['EventList']>('/chess/events'), REFRESH_MS);
  return (
    <Card title={t('watch.events')}>
      <Await loaded={list}>
        {({ events }) => (
          <>
            {events.length === 0 && <p class="soft">{t('rounds.event-note')}</p>}
            <ul class="entries">
              {events.map(({ tag, game_count }) => (
                <Exports key={tag} tag={tag} count={game_count} />
              ))}
            </ul>
          </>
        )}
      </Await>
    </Card>
  );
}

export const EventScreen = ({ tag }: { tag: string }): VNode => (
  <EventEvidence route={path`/console/events/${tag}/evidence`} name={tag} href={path`/events/${tag}`} />
);

export function GamesScreen(): VNode {
  if (!hasRole('organiser'))
    return (
      <Page title={t('console.section-games')}>
        <RunningGames />
      </Page>
    );
  return (
    <Page
      title={t('console.rounds')}
      aside={<Button label={t('rounds.new')} icon={Plus} look="primary" href="/console/round" />}
    >
      <p class="soft">{rich('rounds.or-tournament', { link: (words) => <a href="/tournaments">{words}</a> })}</p>
      <RunningGames />
      <Events />
    </Page>
  );
}
