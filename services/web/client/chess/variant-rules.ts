// What the first page asks of the variants' rules. `client/variant` has the answers, and is fetched for a variant.
import { signal } from '@preact/signals';
import type { Position } from 'chessops/chess';
import type { Color, DropMove } from 'chessops/types';
import type { Ply } from './line.ts';
import type { Variant } from './variants.ts';

interface VariantRules {
  startOf(variant?: Variant, fen?: string): Ply;
  dropWritten(text: string): DropMove | undefined;
  dropProblem(position: Position, color: Color, drop: DropMove): string | undefined;
  compulsion(ply: Ply): string | undefined;
  aftermath(ply: Ply): string | undefined;
}

/** Empty until `loadKit` has fetched them. */
export const variantRules = signal<VariantRules | undefined>(undefined);

/** Whether the first page's screens can follow such a game yet. */
export const hasRules = (variant: Variant = 'standard'): boolean => variant === 'standard' || !!variantRules.value;
