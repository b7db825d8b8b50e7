// What one player's analysed games show, together and one by one.
import '../styles/evidence.css';
import { ChevronDown, ChevronUp } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Api } from '../api/types.ts';
import { momentText, rich, t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';
import { Card } from '../ui/page.tsx';
import { Backlog, Finding, percentText } from './finding.tsx';
import { LossByMove, ScoreByGame, TimeByDifficulty } from './plots.tsx';

type Game = Api['AnalysedGame'];

function outcomeOf({ status, color }: Game): string {
  if (status === 'draw') return t('player.drew');
  if (!status.endsWith('_won')) return t('player.aborted');
  return status === `${color}_won` ? t('player.won') : t('player.lost');
}

function GameRow({ game }: { game: Game }): VNode {
  const [isOpen, setOpen] = useState(false);
  const id = useId();
  const { game_id, color, opponent, created_at_ms, assessment, moves } = game;
  const away = moves.filter(({ lost_focus }) => lost_focus).length;
  const agreement = t('evidence.game-agreement', {
    share: percentText(assessment.agreement),
    expected: percentText(assessment.expected_agreement),
    moves: assessment.moves,
  });
  return (
    <li>
      <div class="entry">
        <div>
          <a id={id} class="player-link" href={`/game/${game_id}`}>
            {outcomeOf(game)} {rich('online.versus', { name: <bdi>{opponent}</bdi> })}
          </a>{' '}
          {away > 0 && <span class="badge strong">{t('evidence.away', { count: away })}</span>}
          <small>
            {momentText(created_at_ms)} · {assessment.moves > 0 ? agreement : t('evidence.none-counted')}
          </small>
        </div>
        <button
          type="button"
          class="button icon"
          title={t('evidence.by-move')}
          aria-expanded={isOpen}
          aria-describedby={id}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronUp size={20} /> : <ChevronDown size={20} />}
          <span>{t('evidence.by-move')}</span>
        </button>
      </div>
      {isOpen && (
        <div class="stack unfolded-game">
          <div class="figures">
            <LossByMove moves={moves} />
            <TimeByDifficulty moves={moves} />
          </div>
          <div class="row">
            <Button label={t('online.analyse')} href={`/analysis?game=${game_id}&side=${color}`} />
          </div>
        </div>
      )}
    </li>
  );
}

/** `children` come between the finding and the games. */
export function PlayerEvidence(props: { evidence: Api['Evidence']; children?: ComponentChildren }): VNode {
  const { assessment, games, waiting_games } = props.evidence;
  return (
    <>
      <div class="card stack">
        <Finding of={assessment} />
        <Backlog waiting_games={waiting_games} />
      </div>
      {props.children}
      {games.length > 0 && (
        <Card title={t('evidence.games')}>
          <div class="figures">
            <ScoreByGame games={games} />
            <TimeByDifficulty moves={games.flatMap(({ moves }) => moves)} />
          </div>
          <ul class="entries">
            {games.map((game) => (
              <GameRow key={game.game_id} game={game} />
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
