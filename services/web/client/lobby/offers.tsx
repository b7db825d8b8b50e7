// What a lone searcher can have instead of waiting: the nearest opponent who waits too, a bot, or the computer.
import type { VNode } from 'preact';
import { useEffect, useId } from 'preact/hooks';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { BotMark, PlayerLink, Rating, terms } from '../online/sides.tsx';
import { categoryOf } from '../player/ratings.ts';
import { announce, notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { useBots } from './bots.tsx';
import { challenges, makeChallenge, withdraw } from './inbox.ts';
import { lobby, useViewer } from './live.ts';
import { nearest, type PoolTerms } from './open.ts';
import { OpeningRow } from './opening-row.tsx';
import { waiting } from './queue.ts';

/** The search goes on, since a bot may decline. The challenge ends with it, so that only one game begins. */
async function challengeMeanwhile(opponent: string, wanted: PoolTerms): Promise<void> {
  const made = await makeChallenge({ ...wanted, opponent });
  const end = (): void => {
    // It fails if the bot has answered, which is as good.
    withdraw(made, 'cancel').catch(() => undefined);
  };
  if (!waiting.peek()) return end();
  const stop = waiting.subscribe((entry) => {
    if (entry) return;
    stop();
    end();
  });
}

function BotRow({ bot, entry }: { bot: Api['Profile']; entry: Api['Entry'] }): VNode {
  const attempt = useAttempt();
  const id = useId();
  const wanted: PoolTerms = { time_control: entry.time_control, variant: entry.variant, mode: 'casual' };
  return (
    <li class="entry">
      <div id={id}>
        <PlayerLink name={bot.name} />
        <BotMark of={bot} /> <Rating of={bot.ratings[categoryOf(entry)]} />
        <small>{terms(wanted)}</small>
      </div>
      <Button
        label={t('shell.challenge')}
        describedBy={id}
        disabled={attempt.busy || challenges.latest.value.some(({ opponent }) => opponent?.id === bot.id)}
        onClick={() => attempt.run(() => challengeMeanwhile(bot.name, wanted).catch(notifyFailure))}
      />
    </li>
  );
}

/** No other pool would pair a player who is held back. */
export function Offers({ entry, isHeld }: { entry: Api['Entry']; isHeld: boolean }): VNode {
  const viewer = useViewer(lobby.value?.challenges ?? []);
  const opening = lobby.value && !isHeld ? nearest(lobby.value, entry, viewer) : undefined;
  const [bot] = useBots();
  const hasOpponent = !!opening;
  useEffect(() => announce(hasOpponent ? t('lobby.someone-waits') : t('lobby.while-you-wait')), [hasOpponent]);
  return (
    <div class="offers">
      <h3>{hasOpponent ? t('lobby.someone-waits') : t('lobby.while-you-wait')}</h3>
      <ul class="entries">
        {opening && <OpeningRow opening={opening} viewer={viewer} />}
        {bot && <BotRow bot={bot} entry={entry} />}
      </ul>
      <Button label={t('lobby.meanwhile')} href="/computer" />
      <small>{t('lobby.search-goes-on')}</small>
    </div>
  );
}
