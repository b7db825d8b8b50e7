// A tournament's terms, its link, and the ways to take it off the screen: a projector, paper and files.
import { Presentation, Printer } from 'lucide-preact';
import type { VNode } from 'preact';
import { path } from '../api/http.ts';
import { t } from '../language/translate.ts';
import { delayText, PlayerLink } from '../online/sides.tsx';
import { Button } from '../ui/controls.tsx';
import { Card } from '../ui/page.tsx';
import { CopyField, DownloadButton } from '../ui/share.tsx';
import { pageOf, routeOf, type Tournament } from './read.ts';

export type Sheet = 'standings' | 'cross_table' | 'pairings';

function rangeText({ rating_min: min, rating_max: max }: Tournament): string | undefined {
  if (min && max) return t('lobby.range', { min, max });
  if (min) return t('lobby.range-from', { min });
  return max ? t('lobby.range-to', { max }) : undefined;
}

/** `sheet` is the table on show, which is the one that goes to CSV. */
export function About({ tournament, sheet }: { tournament: Tournament; sheet: Sheet }): VNode {
  const { name, over_the_board, no_show_s, pause_s, broadcast_delay_s, entry_code, group } = tournament;
  const facts = [
    [t('tournament.arbiter'), <PlayerLink key="arbiter" name={tournament.arbiter} />],
    [t('tournament.code'), entry_code && <bdi>{entry_code}</bdi>],
    [
      t('player.group'),
      group && (
        <a key="group" href={path`/groups/${group}`}>
          <bdi>{group}</bdi>
        </a>
      ),
    ],
    [t('tournament.open-to'), rangeText(tournament)],
    [t('tournament.between-rounds'), !!pause_s && delayText(pause_s)],
    [t('tournament.no-show'), !over_the_board && delayText(no_show_s)],
    [t('online.spectators'), !!broadcast_delay_s && t('online.behind', { delay: delayText(broadcast_delay_s) })],
  ] as const;
  const download = (kind: string, fileName = name, query = ''): VNode => (
    <DownloadButton
      label={kind.toUpperCase()}
      route={`${routeOf(tournament)}/${kind}${query}`}
      name={`${fileName}.${kind}`}
    />
  );
  return (
    <Card title={t('online.info')} class="about">
      <p class="soft">
        {t(`tournament.about.${tournament.system}`)} {tournament.repeat_weekly && t('tournament.repeats')}
      </p>
      <dl class="facts">
        {facts.flatMap(([term, fact]) => (fact ? [<dt key={term}>{term}</dt>, <dd key={`${term}:`}>{fact}</dd>] : []))}
      </dl>
      <CopyField label={t('online.link')} text={location.origin + pageOf(tournament)} />
      <div class="row even">
        <Button label={t('tournament.projector')} icon={Presentation} href={`${pageOf(tournament)}/projector`} />
        <Button label={t('tournament.print')} icon={Printer} onClick={() => print()} />
      </div>
      <fieldset class="field">
        <legend>{t('tournament.download')}</legend>
        <div class="row even">
          {download('csv', `${name} ${sheet}`, `?table=${sheet}`)}
          {tournament.round > 0 && !over_the_board && download('pgn')}
          {tournament.system !== 'arena' && download('trf')}
        </div>
      </fieldset>
    </Card>
  );
}
