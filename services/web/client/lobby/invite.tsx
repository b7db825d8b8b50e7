// The form that challenges a player by name, or makes a link for anyone.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { checkName } from '../api/checks.ts';
import { requestAsPlayer } from '../api/http.ts';
import { hasAccount } from '../api/identity.ts';
import { blame, Refusal } from '../api/refusal.ts';
import type { Api, Challenge, TimeControl } from '../api/types.ts';
import { timeControl } from '../chess/clock.ts';
import { readStartingFen } from '../chess/fen.ts';
import { t } from '../language/translate.ts';
import { openGame } from '../online/matches.ts';
import { delayText } from '../online/sides.tsx';
import { messageOf } from '../shell/notices.ts';
import { remembered } from '../shell/storage.ts';
import { ClockPicker } from '../ui/clock-picker.tsx';
import { Button, Form, Problem, Segments, Slider, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { FenField, SidePicker } from '../ui/start-fields.tsx';
import { modes } from './pairing.tsx';

const DELAYS_S = [0, 10, 30, 60, 120, 300, 600, 900, 1800, 3600];

const [choices, choose] = remembered('invite', {
  time_control: timeControl(10, 5) as TimeControl | null,
  color: 'random' as Api['ColorChoice'],
  mode: 'casual' as Api['Mode'],
});

const blameOpponent = blame(
  'opponent',
  'no_such_player',
  'own_name',
  'player_unavailable',
  'opponent_is_guest',
  'friends_only',
);

function checkFen(text: string): string {
  try {
    return readStartingFen(text).fen;
  } catch (error) {
    throw new Refusal(messageOf(error), 'fen');
  }
}

export function InviteDialog({ name = '', onClose }: Closable & { name?: string }): VNode {
  const [opponent, setOpponent] = useState(name);
  const [fen, setFen] = useState('');
  const [delayS, setDelayS] = useState(0);
  const [isUnfolded, setUnfolded] = useState(false);
  const attempt = useAttempt('opponent', 'fen');
  const { time_control, color, mode } = choices.value;
  const canBeRated = hasAccount.value && !!time_control && !fen.trim();
  const invite = async (): Promise<void> => {
    const body: Api['ChallengeRequest'] = {
      time_control,
      color,
      mode: canBeRated ? mode : 'casual',
      opponent: opponent.trim() ? checkName('opponent', opponent) : undefined,
      fen: fen.trim() ? checkFen(fen) : undefined,
      broadcast_delay_s: delayS,
    };
    const made = await requestAsPlayer<Challenge>('/chess/challenges', body).catch(blameOpponent);
    openGame(made.challenge_id);
  };
  return (
    <Dialog title={t('lobby.play-friend')} onClose={onClose}>
      <Form onSubmit={() => attempt.run(invite)}>
        <ClockPicker value={time_control} onChange={(control) => choose({ time_control: control })} />
        <SidePicker value={color} onChange={(side) => choose({ color: side })} />
        {canBeRated && (
          <Segments
            label={t('lobby.mode')}
            options={modes()}
            value={mode}
            onChange={(next) => choose({ mode: next })}
          />
        )}
        <TextField
          label={t('lobby.opponent-name')}
          placeholder={t('lobby.anyone-with-link')}
          value={opponent}
          onChange={setOpponent}
          problem={attempt.at.opponent}
        />
        <details open={isUnfolded || !!attempt.at.fen} onToggle={(event) => setUnfolded(event.currentTarget.open)}>
          <summary>{t('lobby.more-terms')}</summary>
          <div class="stack">
            <FenField value={fen} onChange={setFen} problem={attempt.at.fen} />
            <Slider
              label={t('lobby.delay')}
              stops={DELAYS_S}
              value={delayS}
              text={(s) => (s ? delayText(s) : t('lobby.no-delay'))}
              onChange={setDelayS}
            />
          </div>
        </details>
        <Problem text={attempt.problem} />
        <Button
          label={opponent.trim() ? t('lobby.send-challenge') : t('lobby.create-link')}
          look="primary"
          disabled={attempt.busy}
        />
      </Form>
    </Dialog>
  );
}
