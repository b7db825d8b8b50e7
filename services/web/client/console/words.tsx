// The list of words that screens names and chat.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkLine } from '../api/checks.ts';
import { get, request } from '../api/http.ts';
import { Refusal } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { notify } from '../shell/notices.ts';
import { Button, Form, Problem, TextField } from '../ui/controls.tsx';
import { useAttempt, useLoaded } from '../ui/lifetime.ts';
import { Await, Page } from '../ui/page.tsx';

const MAX_WORDS = 2000;

function WordsForm({ words }: Api['Words']): VNode {
  const [text, setText] = useState(words.join('\n'));
  const attempt = useAttempt('words');
  const save = async (): Promise<void> => {
    const listed = [...new Set(text.split('\n').map((line) => checkLine('words', line, 0, 60)))].filter(Boolean);
    if (listed.length > MAX_WORDS) throw new Refusal(t('error.reason.too_many', { most: MAX_WORDS }), 'words');
    setText((await request<Api['Words']>('PUT', '/console/words', { words: listed })).words.join('\n'));
    notify(t('admin.saved'));
  };
  return (
    <Form onSubmit={() => attempt.run(save)}>
      <p class="soft">{t('moderation.words-note')}</p>
      <TextField
        label={t('moderation.words')}
        note={t('moderation.words-hint')}
        rows={12}
        value={text}
        onChange={setText}
        problem={attempt.at.words}
      />
      <Problem text={attempt.problem} />
      <Button label={t('lobby.save')} look="primary" disabled={attempt.busy} />
    </Form>
  );
}

export const WordsScreen = (): VNode => (
  <Page title={t('console.section-words')}>
    <div class="card">
      <Await loaded={useLoaded('words', () => get<Api['Words']>('/console/words'))}>
        {(list) => <WordsForm {...list} />}
      </Await>
    </div>
  </Page>
);
