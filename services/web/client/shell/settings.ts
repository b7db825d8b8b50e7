// The player's preferences, kept in this browser.
import type { Language } from '../language/languages.ts';
import { remembered } from './storage.ts';

export interface Settings {
  language: Language | 'browser';
  theme: 'system' | 'light' | 'dark';
  board: 'green' | 'slate' | 'stone';
  pieces: 'classic' | 'pebble' | 'facet';
  coordinates: 'inside' | 'outside' | 'squares' | 'none';
  sound: boolean;
  premoves: boolean;
  autoQueen: boolean;
  confirmMoves: boolean;
  typedMoves: boolean;
  zen: boolean;
  muteChat: boolean;
  advantageBar: boolean;
}

export const [settings, changeSettings] = remembered<Settings>('settings', {
  language: 'browser',
  theme: 'system',
  board: 'green',
  pieces: 'classic',
  coordinates: 'inside',
  sound: true,
  premoves: true,
  autoQueen: false,
  confirmMoves: false,
  typedMoves: false,
  zen: false,
  muteChat: false,
  advantageBar: true,
});
