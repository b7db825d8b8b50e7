// Quick pairing: the tiles that start a search, and the search while it widens.
import { MapPin, WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { askToSignIn, hasAccount } from '../api/identity.ts';
import type { Api, TimeControl } from '../api/types.ts';
import { controlText, speedName, speedOf, timeControl } from '../chess/clock.ts';
import { t } from '../language/translate.ts';
import { isCutOff } from '../online/link.ts';
import { terms } from '../online/sides.tsx';
import { region, regions } from '../region/choice.ts';
import { RegionPicker } from '../region/picker.tsx';
import { site } from '../shell/site.ts';
import { ClockSliders } from '../ui/clock-picker.tsx';
import { Button, Form, Segments, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useNow } from '../ui/lifetime.ts';
import { Card } from '../ui/page.tsx';
import { cancelSearch, changePreferences, preferences, search, waiting } from './queue.ts';

const POOLS = '1+0 2+1 3+0 3+2 5+0 5+3 10+0 10+5 15+10 30+0'.split(' ').map((text) => {
  const [minutes, incrementS] = text.split('+');
  return timeControl(Number(minutes), Number(incrementS));
});
const WINDOWS = [50, 100, 200, 400];
const LONG_WAIT_S = 15;

export const modes = (): Record<Api['Mode'], string> => ({ casual: t('ui.mode-casual'), rated: t('ui.mode-rated') });

const chosenMode = (): Api['Mode'] => (hasAccount.value ? preferences.value.mode : 'casual');

function CustomDialog({ onClose }: Closable): VNode {
  const [control, setControl] = useState<TimeControl>(timeControl(7, 2));
  const start = (): void => {
    onClose();
    void search(control, chosenMode());
  };
  return (
    <Dialog title={t('lobby.custom-clock')} onClose={onClose}>
      <Form onSubmit={start}>
        <ClockSliders value={control} onChange={setControl} />
        <p class="soft">{t('lobby.same-clock', { terms: terms({ time_control: control, mode: chosenMode() }) })}</p>
        <Button label={t('lobby.find')} look="primary" />
      </Form>
    </Dialog>
  );
}

function RegionDialog({ usual, onClose }: Closable & { usual?: string }): VNode {
  const [typed, setTyped] = useState(preferences.value.region);
  const keep = (): void => {
    changePreferences({ region: typed.trim() });
    onClose();
  };
  return (
    <Dialog title={t('lobby.your-region')} onClose={onClose}>
      <Form onSubmit={keep}>
        <p class="soft">{t('lobby.region-note')}</p>
        <TextField label={t('lobby.region')} placeholder={usual} maxLength={32} value={typed} onChange={setTyped} />
        <Button label={t('lobby.save')} look="primary" />
      </Form>
    </Dialog>
  );
}

const ListedRegionDialog = ({ onClose }: Closable): VNode => (
  <Dialog title={t('lobby.your-region')} onClose={onClose}>
    <RegionPicker />
  </Dialog>
);

const CutOff = (): VNode => (
  <div class="search" role="status">
    <WifiOff class="soft" size={44} />
    <h3>{t('online.connection-lost')}</h3>
    <p class="soft">{t('lobby.needs-server')}</p>
  </div>
);

function Search({ entry }: { entry: NonNullable<typeof waiting.value> }): VNode {
  const waitedS = Math.floor((useNow((now) => 1000 - ((now - entry.since) % 1000)) - entry.since) / 1000);
  const window = entry.rating_window;
  const rings = window === null ? WINDOWS.length + 1 : WINDOWS.filter((step) => step <= window).length;
  return (
    <div class="search">
      <div class="radar" aria-hidden="true">
        {[...WINDOWS, Infinity].map((step, index) => (
          <i key={step} class={index < rings ? 'reached' : ''} />
        ))}
        <b>{`${Math.floor(waitedS / 60)}:${String(waitedS % 60).padStart(2, '0')}`}</b>
      </div>
      <h3>{t('lobby.looking')}</h3>
      <p class="soft">{terms(entry)}</p>
      <p class="row tight" role="status">
        <span class="badge">
          {window === null ? t('lobby.any-rating') : t('lobby.window', { range: `±${window}` })}
        </span>
        <span class="badge">{entry.scope === 'world' ? t('lobby.worldwide') : t('lobby.nearby', entry)}</span>
      </p>
      {entry.mode === 'rated' && window !== null && waitedS >= LONG_WAIT_S && (
        <p class="soft">{t('lobby.rating-gap', { points: window })}</p>
      )}
      <div class="row">
        <Button label={t('ui.cancel')} onClick={cancelSearch} />
        {waitedS >= LONG_WAIT_S && <Button label={t('lobby.meanwhile')} look="quiet" href="/computer" />}
      </div>
    </div>
  );
}

export function Pairing(): VNode {
  const [dialog, setDialog] = useState<'custom' | 'region' | undefined>(undefined);
  const usual = site.value.region;
  const isListed = regions.value.length > 0;
  const regionName = isListed ? region.value?.name : preferences.value.region || usual;
  const close = (): void => setDialog(undefined);
  const chooseMode = (mode: Api['Mode']): void => {
    changePreferences({ mode });
    if (mode === 'rated' && !hasAccount.value) askToSignIn('rated');
  };
  const entry = waiting.value;
  const picker = (
    <Segments label={t('lobby.mode')} unlabelled options={modes()} value={chosenMode()} onChange={chooseMode} />
  );
  return (
    <Card title={t('lobby.pairing')} aside={!entry && picker}>
      {isCutOff.value ? (
        <CutOff />
      ) : entry ? (
        <Search entry={entry} />
      ) : (
        <div class="pools">
          {POOLS.map((control) => (
            <button key={controlText(control)} type="button" onClick={() => search(control, chosenMode())}>
              <b dir="ltr">{controlText(control)}</b> <span>{speedName(speedOf(control))}</span>
            </button>
          ))}
          <button type="button" class="other" onClick={() => setDialog('custom')}>
            <b>{t('lobby.custom')}</b> <span>{t('lobby.any-clock')}</span>
          </button>
          <button type="button" class="other region" onClick={() => setDialog('region')}>
            <b>
              <MapPin size={16} /> {t('lobby.region')}
            </b>{' '}
            <span>{regionName || t('lobby.automatic')}</span>
          </button>
        </div>
      )}
      {dialog === 'custom' && <CustomDialog onClose={close} />}
      {dialog === 'region' &&
        (isListed ? <ListedRegionDialog onClose={close} /> : <RegionDialog usual={usual} onClose={close} />)}
    </Card>
  );
}
