// The evidence of an event or a tournament: its players, the most suspect first, or the one whom the address names.
import { ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { path } from '../api/http.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { address } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { Await, Page } from '../ui/page.tsx';
import { Backlog, basisText, chanceText, Level } from './finding.tsx';
import { PlayerEvidence } from './player.tsx';
import { useEvidence } from './read.ts';

interface Props {
  /** Where the API has it. */
  route: string;
  /** The event's name and its page. */
  name: string;
  href: string;
}

function Players({ route, name, href }: Props): VNode {
  const loaded = useEvidence<Api['EventEvidence']>(route);
  return (
    <Page title={t('evidence.title')} aside={<Button label={name} look="quiet" href={href} />}>
      <div class="card stack">
        <Await loaded={loaded}>
          {({ players, ...backlog }) => (
            <>
              <Backlog {...backlog} />
              {players.length === 0 && <p class="empty">{t('evidence.no-games')}</p>}
              <ul class="entries">
                {players.map(({ name, assessment }) => (
                  <li key={name}>
                    <a class="entry" href={path`?player=${name}`}>
                      <div>
                        <b>
                          <bdi>{name}</bdi>
                        </b>{' '}
                        <Level of={assessment} />
                        <small>
                          {assessment.chance !== null && chanceText(assessment)} {basisText(assessment)}
                        </small>
                      </div>
                      <ChevronRight class="soft onward" size={18} />
                    </a>
                  </li>
                ))}
              </ul>
              <small>{t('evidence.no-verdict')}</small>
            </>
          )}
        </Await>
      </div>
    </Page>
  );
}

function Player({ route, name }: Omit<Props, 'href'>): VNode {
  const loaded = useEvidence<Api['Evidence']>(route + path`/${name}`);
  return (
    <Page title={name} aside={<Button label={t('evidence.all-players')} look="quiet" href={address.value.pathname} />}>
      <Await loaded={loaded}>{(evidence) => <PlayerEvidence evidence={evidence} />}</Await>
    </Page>
  );
}

export function EventEvidence(props: Props): VNode {
  const player = address.value.searchParams.get('player');
  return (
    <div class="event-evidence">{player ? <Player route={props.route} name={player} /> : <Players {...props} />}</div>
  );
}
