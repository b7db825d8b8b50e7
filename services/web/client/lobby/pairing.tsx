// Quick pairing: the tiles that start a search, with how many wait behind each.
import { computed } from '@preact/signals';
import { WifiOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { askToSignIn, hasAccount } from '../api/identity.ts';
import type { Api, TimeControl } from '../api/types.ts';
import { controlText, speedName, speedOf, timeControl } from '../chess/clock.ts';
import { variantName } from '../chess/variants.ts';
import { t } from '../language/translate.ts';
import { isCutOff } from '../online/link.ts';
import { terms } from '../online/sides.tsx';
import { ClockSliders } from '../ui/clock-picker.tsx';
import { Button, Form, Segments } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { Card } from '../ui/page.tsx';
import { VariantPicker } from '../ui/variant-picker.tsx';
import { lobby } from './live.ts';
import { type PoolTerms, poolKey } from './open.ts';
import { changePreferences, preferences, search, waiting } from './queue.ts';
import { Search } from './search.tsx';

const CLOCKS = '1+0 2+1 3+0 3+2 5+0 5+3 10+0 10+5 15+10 30+0 30+20'.split(' ').map((text) => {
  const [minutes, incrementS] = text.split('+');
  return timeControl(Number(minutes), Number(incrementS));
});

export const modes = (): Record<Api['Mode'], string> => ({ casual: t('ui.mode-casual'), rated: t('ui.mode-rated') });

const chosenMode = (): Api['Mode'] => (hasAccount.value ? preferences.value.mode : 'casual');

const poolAt = (time_control: TimeControl): PoolTerms => ({
  time_control,
  mode: chosenMode(),
  variant: preferences.value.variant,
});

export const tiles = computed(() => CLOCKS.map(poolAt));

function CustomDialog({ onClose }: Closable): VNode {
  const [control, setControl] = useState<TimeControl>(timeControl(7, 2));
  const start = (): void => {
    onClose();
    void search(poolAt(control));
  };
  return (
    <Dialog title={t('lobby.custom-clock')} onClose={onClose}>
      <Form onSubmit={start}>
        <ClockSliders value={control} onChange={setControl} />
        <p class="soft">{t('lobby.same-clock', { terms: terms(poolAt(control)) })}</p>
        <Button label={t('lobby.find')} look="primary" />
      </Form>
    </Dialog>
  );
}

const CutOff = (): VNode => (
  <div class="search" role="status">
    <WifiOff class="soft" size={44} />
    <h3>{t('online.connection-lost')}</h3>
    <p class="soft">{t('lobby.needs-server')}</p>
  </div>
);

function Tile({ control }: { control: TimeControl }): VNode {
  const pool = poolAt(control);
  const id = useId();
  const count = lobby.value?.pools.find((each) => poolKey(each) === poolKey(pool))?.waiting;
  const { variant } = pool;
  return (
    <button type="button" aria-describedby={count ? id : undefined} onClick={() => search(pool)}>
      <b dir="ltr">{controlText(control)}</b>{' '}
      <span>{variant === 'standard' ? speedName(speedOf(control)) : variantName(variant)}</span>
      {count && (
        <i id={id} aria-hidden="true">
          {t('lobby.tile-waiting', { count })}
        </i>
      )}
    </button>
  );
}

/** A nought is left out: it would only make a quiet site look broken. */
function Crowd(): VNode {
  const { players_online = 0, games = 0 } = lobby.value ?? {};
  return (
    <p class="crowd">
      {players_online > 0 && <span class="presence here">{t('lobby.players-online', { count: players_online })}</span>}{' '}
      {games > 0 && <span>{t('lobby.games-running', { count: games })}</span>}
    </p>
  );
}

export function Pairing(): VNode {
  const [isCustom, setCustom] = useState(false);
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
          {CLOCKS.map((control) => (
            <Tile key={controlText(control)} control={control} />
          ))}
          <button type="button" class="other" onClick={() => setCustom(true)}>
            <b>{t('lobby.custom')}</b> <span>{t('lobby.any-clock')}</span>
          </button>
        </div>
      )}
      <div class="pairing-foot">
        <Crowd />
        {!entry && !isCutOff.value && (
          <VariantPicker value={preferences.value.variant} onChange={(variant) => changePreferences({ variant })} />
        )}
      </div>
      {isCustom && <CustomDialog onClose={() => setCustom(false)} />}
    </Card>
  );
}
