// What waits for the player: challenges to answer and games to resume.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Challenge, Game } from '../api/types.ts';
import { Diagram } from '../board/diagram.tsx';
import { openGame, refreshRunningGames, runningGames } from '../online/matches.ts';
import { ownColor } from '../online/page.tsx';
import { BotMark, PlayerLink, terms } from '../online/sides.tsx';
import { notifyFailure } from '../shell/notices.ts';
import { Button } from '../ui/controls.tsx';
import { Card } from '../ui/page.tsx';
import { challenges, isIncoming, refreshChallenges } from './inbox.ts';
import { accept, challengeTerms, withdraw } from './invitation.tsx';

function ChallengeRow({ challenge }: { challenge: Challenge }): VNode {
  const act = (action: () => Promise<unknown>) => () => void action().catch(notifyFailure).then(refreshChallenges);
  const sit = (): Promise<void> => accept(challenge).then((game) => openGame(game.game_id));
  const incoming = isIncoming(challenge);
  return (
    <li class="entry">
      <div>
        {incoming ? (
          <b>
            <PlayerLink name={challenge.challenger.name} />
            <BotMark of={challenge.challenger} />
            {!challenge.challenger.guest && ` (${challenge.challenger_rating})`} challenges you
          </b>
        ) : (
          <b>{challenge.opponent ? `You challenged ${challenge.opponent.name}` : 'Your invitation link'}</b>
        )}
        <small>{challengeTerms(challenge) + (challenge.fen ? ' · From a position' : '')}</small>
      </div>
      <Button
        label={incoming ? 'Decline' : 'Cancel'}
        onClick={act(() => withdraw(challenge, incoming ? 'decline' : 'cancel'))}
      />
      {incoming ? (
        <Button label="Accept" look="primary" onClick={act(sit)} />
      ) : (
        <Button label="Open" href={`/game/${challenge.challenge_id}`} />
      )}
    </li>
  );
}

function GameRow({ game }: { game: Game }): VNode {
  const color = ownColor(game);
  return (
    <li class="entry">
      <Diagram fen={game.fen} lastMove={game.moves.at(-1)} side={color} />
      <div>
        <b>
          vs <bdi>{(color === 'white' ? game.black : game.white).name}</bdi>
        </b>
        <small>
          {game.turn === color ? 'Your turn' : 'Their turn'} · {terms(game)}
        </small>
      </div>
      <Button label="Resume" look="primary" href={`/game/${game.game_id}`} />
    </li>
  );
}

export function WaitingList(): VNode | null {
  useEffect(() => void refreshRunningGames(), []);
  if (challenges.value.length + runningGames.value.length === 0) return null;
  return (
    <Card title="Waiting for you">
      <ul class="entries">
        {runningGames.value.map((game) => (
          <GameRow key={game.game_id} game={game} />
        ))}
        {challenges.value.map((challenge) => (
          <ChallengeRow key={challenge.challenge_id} challenge={challenge} />
        ))}
      </ul>
    </Card>
  );
}
