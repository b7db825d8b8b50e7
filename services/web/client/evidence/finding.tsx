// An assessment in words and bars, for someone who knows no statistics.
import type { VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { locale, t } from '../language/translate.ts';

type Assessment = Api['Assessment'];

/** The server gives no smaller chance than one in this many. */
const RAREST = 1_000_000;
/** In standard deviations. */
const ODD_TIMING = 2;

export const percentText = (share: number, maximumFractionDigits = 0): string =>
  share.toLocaleString(locale.value, { style: 'percent', maximumFractionDigits });

const levelOf = ({ chance, flagged }: Assessment): 'few' | 'flagged' | 'unflagged' =>
  chance === null ? 'few' : flagged ? 'flagged' : 'unflagged';

export function chanceText({ chance }: Assessment): string {
  if (chance === null) return t('evidence.too-few');
  // The model does not bear more than one digit.
  const among = Number((1 / chance).toPrecision(1));
  if (among < 5) return t('evidence.common');
  return among >= RAREST ? t('evidence.rarest') : t('evidence.one-in', { among });
}

export const basisText = ({ games, moves }: Assessment): string => t('evidence.basis', { games, moves });

export const Level = ({ of: assessment }: { of: Assessment }): VNode => (
  <span class={`badge ${assessment.flagged ? 'strong' : ''}`}>{t(`evidence.level-${levelOf(assessment)}`)}</span>
);

interface ComparisonProps {
  title: string;
  note: string;
  actual: number;
  expected: number;
  /** The value of a full bar. */
  most: number;
  digits?: number;
}

function Comparison({ title, note, actual, expected, most, digits }: ComparisonProps): VNode {
  const bar = (kind: 'actual' | 'expected', value: number): VNode => (
    <div class={`measure ${kind}`}>
      <span>{t(`evidence.${kind}`)}</span>
      <b>{percentText(value, digits)}</b>
      <i style={{ width: `${(100 * value) / most}%` }} />
    </div>
  );
  return (
    <div class="stack tight">
      <p>
        <b>{title}</b> <small>{note}</small>
      </p>
      {bar('actual', actual)}
      {bar('expected', expected)}
    </div>
  );
}

export function Finding({ of: assessment }: { of: Assessment }): VNode {
  const { moves, agreement, expected_agreement, loss, expected_loss, timing_score, chance } = assessment;
  return (
    <>
      <div class={`finding ${assessment.flagged ? 'flagged' : ''}`}>
        <h2>{t(`evidence.level-${levelOf(assessment)}`)}</h2>
        <p>{chanceText(assessment)}</p>
        {chance !== null && timing_score !== null && (
          <p>{timing_score >= ODD_TIMING ? t('evidence.timing-odd') : t('evidence.timing-usual')}</p>
        )}
        <small>{basisText(assessment)}</small>
      </div>
      {moves > 0 && (
        <div class="figures">
          <Comparison
            title={t('evidence.agreement')}
            note={t('evidence.agreement-note')}
            actual={agreement}
            expected={expected_agreement}
            most={1}
          />
          <Comparison
            title={t('evidence.loss')}
            note={t('evidence.loss-note')}
            actual={loss}
            expected={expected_loss}
            most={1.25 * Math.max(loss, expected_loss, 0.01)}
            digits={1}
          />
        </div>
      )}
      <small>{t('evidence.no-verdict')}</small>
    </>
  );
}

export function Backlog({ waiting_games, has_analyst }: { waiting_games: number; has_analyst?: boolean }): VNode {
  return (
    <div role="status" class="backlog">
      {has_analyst === false && <p class="finding flagged">{t('evidence.no-analyst')}</p>}
      {waiting_games > 0 && <p class="soft">{t('evidence.waiting', { count: waiting_games })}</p>}
    </div>
  );
}
