// The programs that are online and waiting for a challenge. A site without any shows nothing.
import { Swords } from 'lucide-preact';
import type { VNode } from 'preact';
import { get } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { speedName } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { useCurrent } from '../online/current.ts';
import { BotMark, PlayerLink } from '../online/sides.tsx';
import { favouriteSpeed, ratingText } from '../player/ratings.ts';
import { Button } from '../ui/controls.tsx';
import { Card } from '../ui/page.tsx';

const REFRESH_MS = 20_000;

export function Bots({ onChallenge }: { onChallenge: (name: string) => void }): VNode | null {
  const bots = useCurrent('bots', () => get<Api['BotList']>('/bots'), REFRESH_MS).value?.bots;
  if (!bots?.length) return null;
  const row = (bot: Api['Profile']): VNode => {
    const speed = favouriteSpeed(bot);
    return (
      <li key={bot.id} class="entry">
        <div>
          <PlayerLink name={bot.name} />
          <BotMark of={bot} />
          <small>{`${speedName(speed)} ${ratingText(bot.ratings[speed])}`}</small>
        </div>
        <Button
          label={t('lobby.challenge-name', { name: bot.name })}
          icon={Swords}
          look="icon"
          onClick={() => onChallenge(bot.name)}
        />
      </li>
    );
  };
  return (
    <Card title={t('lobby.bots')}>
      <ul class="entries">{bots.map(row)}</ul>
    </Card>
  );
}
