// The two players' chat. A line stays in its box, with its id, until the server has echoed it.
import { computed, type Signal, signal } from '@preact/signals';
import type { Color } from 'chessops/types';
import { asSentence } from '../api/http.ts';
import { randomId } from '../api/identity.ts';
import type { Received, ServerMessage } from '../api/types.ts';
import { settings } from '../shell/settings.ts';
import { site } from '../shell/site.ts';
import { load, save } from '../shell/storage.ts';
import { send } from './link.ts';

const MAX_CHARACTERS = 500;
const MAX_LINES = 100;
const ECHO_TIMEOUT_MS = 5000;

interface Draft {
  readonly text: string;
  /** What was last sent. Sending the same text again reuses the id, so that it cannot appear twice. */
  readonly sent?: { text: string; message_id: string };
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
  private echoTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly gameId: string,
    private readonly color: Color,
  ) {
    this.readId = signal(load<string>(`read.${gameId}`, 'tab'));
    this.draft = signal(load<Draft>(`draft.${gameId}`, 'tab') ?? { text: '' });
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
    const { text, sent: before } = this.draft.value;
    const length = [...text.trim()].length;
    if (length === 0) return;
    if (length > MAX_CHARACTERS) {
      this.settle(`A message has at most ${MAX_CHARACTERS} characters; this one has ${length}.`);
      return;
    }
    const sent = before?.text === text ? before : { text, message_id: randomId() };
    this.setDraft({ text, sent });
    const fail = (): void => this.settle('Not sent: there is no connection. Send it again in a moment.');
    this.settle(undefined);
    if (send({ type: 'game.chat', game_id: this.gameId, ...sent })) this.echoTimer = setTimeout(fail, ECHO_TIMEOUT_MS);
    else fail();
  }

  receive(message: ServerMessage): void {
    const { text, sent } = this.draft.value;
    if (message.type === 'error' && sent && message.message_id === sent.message_id)
      this.settle(asSentence(message.message));
    if (message.type !== 'game.chat') return;
    if (sent?.message_id === message.message_id) {
      // Whatever was typed while the line was on its way stays.
      this.setDraft({ text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text });
      this.settle(undefined);
    }
    const isKnown = this.lines.value.some(
      (line) => line.message_id === message.message_id && line.from === message.from,
    );
    if (!isKnown) this.lines.value = [...this.lines.value, message].slice(-MAX_LINES);
  }

  private settle(problem: string | undefined): void {
    clearTimeout(this.echoTimer);
    this.problem.value = problem;
  }

  private setDraft(draft: Draft): void {
    this.draft.value = draft;
    save(`draft.${this.gameId}`, draft.text ? draft : undefined, 'tab');
  }
}
