// What `/puzzles` and `/puzzles/{id}` show: the puzzle that the address asks for, or why there is none.
import '../styles/puzzle.css';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { get, path } from '../api/http.ts';
import { myId, randomId } from '../api/identity.ts';
import { hasCode } from '../api/refusal.ts';
import { t } from '../language/translate.ts';
import { address, navigate } from '../shell/location.ts';
import { messageOf, notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { useLoaded } from '../ui/lifetime.ts';
import { Page, Waiting } from '../ui/page.tsx';
import { Choices, choiceIn, themeName } from './choices.tsx';
import type { Puzzle } from './solving.ts';
import { type Choice, supply } from './supply.ts';
import { Trainer } from './trainer.tsx';

function titleOf(id: string, { theme, mine }: Choice): string {
  if (id === 'daily') return t('puzzle.daily-title');
  if (mine) return t('puzzle.mine');
  return theme ? themeName(theme) : t('shell.section-puzzles');
}

function whyNone(id: string, { theme, mine }: Choice): string {
  if (id && id !== 'daily') return t('puzzle.no-such');
  if (mine) return t('puzzle.none-mine');
  return theme ? t('puzzle.none-of-theme') : t('puzzle.none');
}

const named = (id: string): Promise<Puzzle | null> =>
  get<Puzzle>(path`/puzzles/${id}`).catch((error) => {
    if (hasCode(error, 'not_found') || hasCode(error, 'bad_request')) return null;
    throw error;
  });

function Chosen({ id }: { id: string }): VNode {
  const choice = choiceIn(address.value);
  const { value, error, reload } = useLoaded(JSON.stringify([choice, choice.mine && myId.value]), async () => {
    const puzzle = await (id ? named(id) : supply.next(choice));
    void supply.handIn().then(() => supply.refill());
    // The only puzzle of its kind may come twice running, and starts afresh.
    return { puzzle, key: randomId() };
  });
  useEffect(() => {
    if (value && error) notifyFailure(error);
  }, [error]);
  useEffect(() => () => supply.forgetChange(), []);
  const title = titleOf(id, choice);
  if (value?.puzzle) {
    const next = id ? () => navigate('/puzzles') : reload;
    return <Trainer key={value.key} title={title} puzzle={value.puzzle} onNext={next} />;
  }
  if (!value && !error) return <Waiting />;
  return (
    <Page title={title} narrow>
      <div class="card stack">
        <Choices />
        <div class="empty">
          <p>{value ? whyNone(id, choice) : messageOf(error)}</p>
          {value && choice.mine && <Button label={t('lobby.title')} look="primary" href="/" />}
          {!value && <Button label={t('ui.try-again')} onClick={reload} />}
        </div>
      </div>
    </Page>
  );
}

export function PuzzlesPage({ id }: { id: string }): VNode {
  // Another player starts afresh, but a visitor whom an attempt has made a guest stays at their puzzle.
  const seen = useRef({ player: myId.value, changes: 0 });
  const { player, changes } = seen.current;
  seen.current = { player: myId.value, changes: changes + Number(!!player && player !== myId.value) };
  return <Chosen key={seen.current.changes} id={id} />;
}
