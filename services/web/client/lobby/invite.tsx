// The form that challenges a player by name, or makes a link for anyone.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { requestAsPlayer } from '../api/http.ts';
import { hasAccount } from '../api/identity.ts';
import type { Api, Challenge, TimeControl } from '../api/types.ts';
import { timeControl } from '../chess/clock.ts';
import { readStartingFen } from '../chess/fen.ts';
import { openGame } from '../online/matches.ts';
import { delayText } from '../online/sides.tsx';
import { remembered } from '../shell/storage.ts';
import { ClockPicker } from '../ui/clock-picker.tsx';
import { Button, Form, Problem, Segments, Slider, TextField } from '../ui/controls.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { useAttempt } from '../ui/lifetime.ts';
import { FenField, SidePicker } from '../ui/start-fields.tsx';
import { MODES } from './pairing.tsx';

const DELAYS_S = [0, 10, 30, 60, 120, 300, 600, 900, 1800, 3600];

const [choices, choose] = remembered('invite', {
  time_control: timeControl(10, 5) as TimeControl | null,
  color: 'random' as Api['ColorChoice'],
  mode: 'casual' as Api['Mode'],
});

export function InviteDialog({ name = '', onClose }: Closable & { name?: string }): VNode {
  const [opponent, setOpponent] = useState(name);
  const [fen, setFen] = useState('');
  const [delayS, setDelayS] = useState(0);
  const attempt = useAttempt();
  const { time_control, color, mode } = choices.value;
  const canBeRated = hasAccount.value && !!time_control && !fen.trim();
  const invite = async (): Promise<void> => {
    const body: Api['ChallengeRequest'] = {
      time_control,
      color,
      mode: canBeRated ? mode : 'casual',
      opponent: opponent.trim() || undefined,
      fen: fen.trim() ? readStartingFen(fen).fen : undefined,
      broadcast_delay_s: delayS,
    };
    openGame((await requestAsPlayer<Challenge>('/chess/challenges', body)).challenge_id);
  };
  return (
    <Dialog title="Play a friend" onClose={onClose}>
      <Form onSubmit={() => attempt.run(invite)}>
        <ClockPicker value={time_control} onChange={(control) => choose({ time_control: control })} />
        <SidePicker value={color} onChange={(side) => choose({ color: side })} />
        {canBeRated && (
          <Segments label="Mode" options={MODES} value={mode} onChange={(next) => choose({ mode: next })} />
        )}
        <TextField
          label="Opponent’s name"
          placeholder="Blank: anyone with the link"
          value={opponent}
          onChange={setOpponent}
        />
        <details>
          <summary>Position and spectators</summary>
          <div class="stack">
            <FenField value={fen} onChange={setFen} />
            <Slider
              label="Delay for spectators"
              stops={DELAYS_S}
              value={delayS}
              text={(s) => (s ? delayText(s) : 'None')}
              onChange={setDelayS}
            />
          </div>
        </details>
        <Problem text={attempt.problem} />
        <Button
          label={opponent.trim() ? 'Send the challenge' : 'Create a link'}
          look="primary"
          disabled={attempt.busy}
        />
      </Form>
    </Dialog>
  );
}
