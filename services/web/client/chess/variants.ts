// The kinds of chess that can be played, and their names. Their rules and looks are in `client/variant`, which a
// standard game never fetches.
import { t } from '../language/translate.ts';

export const VARIANTS = [
  'standard',
  'chess960',
  'crazyhouse',
  'atomic',
  'antichess',
  'king_of_the_hill',
  'three_check',
  'racing_kings',
  'horde',
] as const;

export type Variant = (typeof VARIANTS)[number];

export const variantName = (variant: Variant): string => t(`chess.variant.${variant}`);
