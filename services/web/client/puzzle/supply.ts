// Where puzzles come from and attempts go. The browser keeps a batch for when the server is out of reach, and each
// attempt until the server has it.
import { signal } from '@preact/signals';
import { get, path, requestAsPlayer } from '../api/http.ts';
import { myId, token } from '../api/identity.ts';
import { ApiError, hasCode, isTransient } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { site } from '../shell/site.ts';
import { load, save } from '../shell/storage.ts';
import type { Attempt, Puzzle } from './solving.ts';

type PuzzleRecord = Api['PuzzleRecord'];

export interface Choice {
  readonly theme?: Api['Theme'];
  readonly mine?: boolean;
}

interface Kept {
  /** A visitor has none, and what they have done passes to the player whom they become. */
  readonly owner?: string;
  readonly batch: Puzzle[];
  /** The rating that the batch was fetched for. */
  readonly aim: number;
  readonly unsent: { id: string; moves: string[] }[];
  /** The ids of the latest that were attempted here. */
  readonly tried: string[];
  readonly record: PuzzleRecord;
}

const BATCH_SIZE = 50;
const REFILL_BELOW = 25;
const REFILL_AT_DRIFT = 200;
const CANDIDATES = 10;
const MOST_TRIED = 300;
const VISITOR_STEP = 100;

const NOTHING: Kept = {
  batch: [],
  aim: 0,
  unsent: [],
  tried: [],
  record: { rating: 1200, provisional: true, attempts: 0, streak: 0, best_streak: 0 },
};

/** Storage is the truth, since another tab may have changed it, and signing out empties it. */
function stored(): Kept {
  const kept = load<Kept>('puzzles');
  return kept && (!kept.owner || kept.owner === myId.peek()) ? kept : NOTHING;
}

/** Elo's rule, for a visitor of whom the server keeps no record. */
const visitorChange = (rating: number, puzzle: Puzzle, solved: boolean): number =>
  Math.round(VISITOR_STEP * (Number(solved) - 1 / (1 + 10 ** ((puzzle.rating - rating) / 400))));

export class Supply {
  readonly kept = signal(stored());
  /** What the latest attempt did to the rating, once that is known. */
  readonly change = signal<{ id: string; by: number | null } | undefined>(undefined);

  private sending = Promise.resolve();

  /** Null if there is none of that kind. */
  async next(choice: Choice): Promise<Puzzle | null> {
    if (choice.mine && !token.peek()) return null;
    await this.handIn();
    // A server that has just left an attempt unanswered is not waited for a second time.
    const atHand = stored().unsent.length > 0 && this.spare(choice);
    if (atHand) return atHand;
    try {
      const puzzles = await this.fetch(choice, CANDIDATES);
      // The server cannot know what a visitor has tried. Once all have been, the one from longest ago comes again.
      const { tried } = stored();
      return puzzles.toSorted((a, b) => tried.indexOf(a.id) - tried.indexOf(b.id))[0] ?? null;
    } catch (error) {
      const spare = hasCode(error, 'unavailable') && this.spare(choice);
      if (spare) return spare;
      throw error;
    }
  }

  /** Renews the batch if it runs low or no longer suits the player, and reads their record with it. */
  async refill(): Promise<void> {
    const { batch, aim, record } = stored();
    if (batch.length >= REFILL_BELOW && Math.abs(aim - record.rating) < REFILL_AT_DRIFT) return;
    const puzzles = await this.fetch({}, BATCH_SIZE).catch(() => undefined);
    if (puzzles)
      this.keep(({ tried, record }) => ({
        batch: puzzles.filter(({ id }) => !tried.includes(id)),
        aim: record.rating,
      }));
  }

  note(puzzle: Puzzle, { moves, solved }: Attempt): Promise<void> {
    const { id } = puzzle;
    const isRecorded = !!token.peek() || site.peek().guests;
    const { tried, record } = stored();
    const isFirst = !tried.includes(id);
    const by = isFirst && !isRecorded ? visitorChange(record.rating, puzzle, solved) : null;
    const streak = solved ? record.streak + 1 : 0;
    const counted = { rating: record.rating + (by ?? 0), streak, best_streak: Math.max(streak, record.best_streak) };
    this.change.value = { id, by };
    this.keep(({ batch, unsent }) => ({
      batch: batch.filter((each) => each.id !== id),
      tried: [...tried.filter((each) => each !== id), id].slice(-MOST_TRIED),
      unsent: isRecorded && !unsent.some((each) => each.id === id) ? [...unsent, { id, moves }] : unsent,
      record: isFirst ? { ...record, ...counted } : record,
    }));
    return this.handIn();
  }

  /** One at a time and in order, because the streak depends on that. */
  handIn(): Promise<void> {
    // The player may have changed since the last time, or another tab have solved some.
    this.kept.value = stored();
    this.sending = this.sending.then(() => this.sendAll());
    return this.sending;
  }

  forgetChange(): void {
    this.change.value = undefined;
  }

  private async sendAll(): Promise<void> {
    for (let [first] = stored().unsent; first; [first] = stored().unsent) {
      const { id, moves } = first;
      const sender = myId.peek();
      let result: Api['PuzzleResult'] | undefined;
      try {
        result = await requestAsPlayer(path`/puzzles/${id}/attempt`, { moves });
      } catch (error) {
        // Any other refusal is final, and must not hold up the attempts behind it.
        if (error instanceof ApiError && isTransient(error.code)) return;
      }
      if (sender && sender !== myId.peek()) return;
      this.keep(({ unsent, record }) => ({
        unsent: unsent.filter((each) => each.id !== id),
        record: result?.record ?? record,
      }));
      if (result && this.change.peek()?.id === id) this.change.value = { id, by: result.rating_change };
    }
  }

  private async fetch({ theme, mine }: Choice, count: number): Promise<Puzzle[]> {
    const asker = myId.peek();
    const query = new URLSearchParams({
      count: String(count),
      ...(theme && { theme }),
      ...(mine && { mine: 'true' }),
      ...(!asker && { rating: String(stored().record.rating), seed: String(Math.floor(Math.random() * 1e9)) }),
    });
    const { puzzles, record } = await get<Api['PuzzleBatch']>(`/puzzles/next?${query}`);
    if (asker && asker !== myId.peek()) return [];
    if (record) this.keep(() => ({ record }));
    return puzzles;
  }

  private spare({ theme, mine }: Choice): Puzzle | undefined {
    const { batch, record } = stored();
    const distance = ({ rating }: Puzzle): number => Math.abs(rating - record.rating);
    const fitting = mine ? [] : batch.filter(({ themes }) => !theme || themes.includes(theme));
    return fitting.toSorted((a, b) => distance(a) - distance(b))[0];
  }

  private keep(change: (kept: Kept) => Partial<Kept>): void {
    const before = stored();
    this.kept.value = { ...before, ...change(before), owner: myId.peek() };
    save('puzzles', this.kept.value);
  }
}

/** The page has one, so that the trainer and `handInWhenConnected` never send an attempt twice. */
export const supply = new Supply();
