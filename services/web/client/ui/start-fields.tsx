// The fields that the forms for a new game share, besides its clock.
import type { VNode } from 'preact';
import type { Api } from '../api/types.ts';
import { Segments, TextField } from './controls.tsx';

interface Props<T> {
  value: T;
  onChange: (value: T) => void;
}

export const SidePicker = (props: Props<Api['ColorChoice']>): VNode => (
  <Segments label="You play" options={{ white: 'White', random: 'Random', black: 'Black' }} {...props} />
);

export const FenField = (props: Props<string>): VNode => (
  <TextField label="Starting position (FEN)" placeholder="Blank: the usual one" maxLength={200} {...props} />
);
