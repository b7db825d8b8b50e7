// An invitation's own page: its link for the one who made it, and a seat for whoever follows that link.
import { Share2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { encode } from 'uqr';
import { hasCode, request, requestAsPlayer } from '../api/http.ts';
import { askToSignIn, hasAccount, me } from '../api/identity.ts';
import type { Challenge, Game } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { BotMark, delayText, terms } from '../online/sides.tsx';
import { navigate } from '../shell/location.ts';
import { notify } from '../shell/notices.ts';
import { Button, Problem } from '../ui/controls.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { DeadEnd, Page, Waiting } from '../ui/page.tsx';
import { CopyField } from '../ui/share.tsx';

const CLOSED = {
  declined: 'This challenge was declined.',
  cancelled: 'This invitation was withdrawn.',
  expired: 'This invitation was not taken up within a day.',
};

export const accept = (challenge: Challenge): Promise<Game> =>
  requestAsPlayer<Game>(`/chess/challenges/${challenge.challenge_id}/accept`);

export const withdraw = (challenge: Challenge, how: 'decline' | 'cancel'): Promise<void> =>
  request('POST', `/chess/challenges/${challenge.challenge_id}/${how}`);

export function challengeTerms(challenge: Challenge): string {
  const isMine = challenge.challenger.id === me.value?.id;
  const side =
    challenge.color === 'random'
      ? 'Random colours'
      : `You play ${(challenge.color === 'white') === isMine ? 'White' : 'Black'}`;
  return `${terms(challenge)} · ${side}`;
}

function QrCode({ text }: { text: string }): VNode {
  const { size, data } = encode(text, { border: 3 });
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <path d={modules.join('')} />
    </svg>
  );
}

function Sharing({ url }: { url: string }): VNode {
  // Closing the share sheet rejects, and is no failure.
  const share = (): void => void navigator.share({ title: 'A game of chess', url }).catch(() => undefined);
  return (
    <>
      <QrCode text={url} />
      <CopyField label="Invitation link" text={url} />
      {'share' in navigator && <Button label="Share" icon={Share2} look="primary" onClick={share} />}
    </>
  );
}

interface Props {
  challenge: Challenge;
  onGame: (game: Game) => void;
  onChange: () => void;
}

export function Invitation({ challenge, onGame, onChange }: Props): VNode {
  const attempt = useAttempt();
  const { status, challenger, opponent } = challenge;
  if (status === 'accepted') return <Waiting text="The game is starting…" />;
  if (status !== 'open') return <DeadEnd title="No game here" why={CLOSED[status]} />;

  const isMine = challenger.id === me.value?.id;
  const isForMe = opponent?.id === me.value?.id && !!opponent;
  const sit = async (): Promise<void> => {
    try {
      onGame(await accept(challenge));
    } catch (error) {
      onChange();
      if (!hasCode(error, 'seat_taken')) throw error;
      notify('Someone else took the seat first, so you are watching.');
    }
  };
  const leave = (how: 'decline' | 'cancel') => () =>
    attempt.run(() => withdraw(challenge, how).then(() => navigate('/')));

  let actions = (
    <Button label="Accept and play" look="primary" disabled={attempt.busy} onClick={() => attempt.run(sit)} />
  );
  if (isMine) actions = <Button label="Cancel the invitation" onClick={leave('cancel')} />;
  else if (opponent && !isForMe) {
    actions = (
      <>
        <Waiting text={`This seat is for ${opponent.name}. Stay to watch once the game begins.`} />
        {!hasAccount.value && <Button label="That is me: sign in" onClick={() => askToSignIn()} />}
      </>
    );
  } else if (challenge.mode === 'rated' && !hasAccount.value) {
    actions = (
      <Button label="Sign in to accept" look="primary" onClick={() => askToSignIn('Rated games need an account.')} />
    );
  }

  const ownTitle = opponent ? `Waiting for ${opponent.name}` : 'Invite a friend';
  return (
    <Page title={isMine ? ownTitle : `${challenger.name} wants to play`} narrow>
      <div class="card stack invitation">
        <p>
          <b>{challengeTerms(challenge)}</b>
          {!isMine && (
            <small>
              {challenger.guest ? 'They are a guest.' : `Their rating is ${challenge.challenger_rating}.`}{' '}
              <BotMark of={challenger} />
            </small>
          )}
          {challenge.broadcast_delay_s > 0 && (
            <small>Spectators see it {delayText(challenge.broadcast_delay_s)} later.</small>
          )}
        </p>
        {challenge.fen && <Diagram fen={challenge.fen} />}
        {isMine && <Sharing url={new URL(challenge.url, location.origin).href} />}
        {isMine && (
          <Waiting
            text={
              opponent ? 'The board opens when they accept.' : 'The first to accept plays you. Later visitors watch.'
            }
          />
        )}
        <Problem text={attempt.problem} />
        {actions}
        {isForMe && <Button label="Decline" onClick={leave('decline')} />}
      </div>
    </Page>
  );
}
