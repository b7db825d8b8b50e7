// The fields that the forms for a new game share, besides its clock.
import type { VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { Segments, TextField } from './controls.tsx';

interface Props<T> {
  value: T;
  onChange: (value: T) => void;
}

export const SidePicker = (props: Props<Api['ColorChoice']>): VNode => (
  <Segments
    label={t('ui.you-play')}
    options={{ white: t('ui.white'), random: t('ui.random'), black: t('ui.black') }}
    {...props}
  />
);

export const FenField = (props: Props<string> & { problem?: Error }): VNode => (
  <TextField label={t('ui.fen')} placeholder={t('ui.fen-blank')} maxLength={200} {...props} />
);
