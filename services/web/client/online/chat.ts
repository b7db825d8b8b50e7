// The two players' chat. A line leaves its box at once, and waits with its id until the server has echoed it.
import { batch, computed, type Signal, signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { checkLength } from '../api/checks.ts';
import { randomId } from '../api/identity.ts';
import { explain, Refusal } from '../api/refusal.ts';
import type { Received, ServerMessage } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { messageOf } from '../shell/notices.ts';
import { settings } from '../shell/settings.ts';
import { refreshSite, site } from '../shell/site.ts';
import { load, save } from '../shell/storage.ts';
import { send } from './link.ts';

const MAX_CHARACTERS = 500;
const MAX_LINES = 100;
const MAX_UNSENT = 10;
const RESEND_MS = 3000;

interface Draft {
  readonly text: string;
  /** Sent one at a time, so that they arrive in order. The id keeps a resent one from appearing twice. */
  readonly unsent: readonly { text: string; message_id: string }[];
}

export class Chat {
  readonly lines = signal<readonly Received<'game.chat'>[]>([]);
  readonly draft: Signal<Draft>;
  readonly problem = signal<string | undefined>(undefined);
  /** The opponent's latest line, until the chat has been in sight. */
  readonly unread = computed(() => {
    const theirs = this.lines.value.findLast((line) => line.from !== this.color);
    return !site.value.chat || settings.value.muteChat || theirs?.message_id === this.readId.value ? undefined : theirs;
  });
  private readonly readId: Signal<string | undefined>;
  private resendTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly gameId: string,
    private readonly color: Color,
  ) {
    this.readId = signal(load<string>(`read.${gameId}`, 'tab'));
    this.draft = signal({ text: '', unsent: [], ...load<Draft>(`draft.${gameId}`, 'tab') });
  }

  markRead(): void {
    const line = this.unread.value;
    if (!line) return;
    this.readId.value = line.message_id;
    save(`read.${this.gameId}`, line.message_id, 'tab');
  }

  type(text: string): void {
    this.setDraft({ ...this.draft.value, text });
  }

  submit(): void {
    const { text, unsent } = this.draft.value;
    if (!text.trim()) return;
    try {
      if (unsent.length >= MAX_UNSENT) throw new Refusal(t('error.code.rate_limited'));
      const line = { text: checkLength('text', text.trim(), 1, MAX_CHARACTERS), message_id: randomId() };
      this.problem.value = undefined;
      this.setDraft({ text: '', unsent: [...unsent, line] });
      if (unsent.length === 0) this.deliver();
    } catch (error) {
      this.problem.value = messageOf(error);
    }
  }

  say(phrase: string): void {
    this.type(phrase);
    this.submit();
  }

  receive(message: ServerMessage): void {
    const { text, unsent } = this.draft.value;
    if (message.type === 'game.state') this.deliver();
    const isAboutFirst = 'message_id' in message && !!unsent[0] && message.message_id === unsent[0].message_id;
    if (message.type === 'error' && isAboutFirst && message.code !== 'unavailable') {
      // Nothing that was written is lost: it all returns to the box.
      this.setDraft({ text: [...unsent.map((line) => line.text), text].join(' ').trimEnd(), unsent: [] });
      this.problem.value = explain(message);
      if (message.reason === 'phrases_only') void refreshSite();
    }
    if (message.type !== 'game.chat') return;
    const isKnown = this.lines.value.some(
      (line) => line.message_id === message.message_id && line.from === message.from,
    );
    batch(() => {
      if (!isKnown) this.lines.value = [...this.lines.value, message].slice(-MAX_LINES);
      if (!isAboutFirst || message.from !== this.color) return;
      this.setDraft({ text, unsent: unsent.slice(1) });
      this.deliver();
    });
  }

  close(): void {
    clearTimeout(this.resendTimer);
  }

  private deliver(): void {
    clearTimeout(this.resendTimer);
    const [line] = this.draft.value.unsent;
    if (!line) return;
    send({ type: 'game.chat', game_id: this.gameId, ...line });
    this.resendTimer = setTimeout(() => this.deliver(), RESEND_MS);
  }

  private setDraft(draft: Draft): void {
    this.draft.value = draft;
    save(`draft.${this.gameId}`, draft.text || draft.unsent.length > 0 ? draft : undefined, 'tab');
  }
}
