// What a bot is called, on screen and in PGN. The name that it is saved under is the same in every language.
import type { Study } from '../analysis/tree.ts';
import { t } from '../language/translate.ts';
import { studyOf } from '../local/study.ts';
import type { Bot } from './bot.ts';
import type { ComputerRecord } from './game.ts';

export type Kind = 'Casual' | 'Club' | 'Expert' | 'Level' | 'Custom';

export const kindOf = ({ name }: Bot): Kind => name.split(' ')[0] as Kind;

export const botName = (bot: Bot): string =>
  t('computer.bot-name', { kind: kindOf(bot), level: Number(bot.name.split(' ')[1] ?? 0) });

export function studyOfBotGame(record: Omit<ComputerRecord, 'memos'>): Study {
  const [own, bot] = [t('computer.you'), botName(record.bot)];
  return studyOf(record, record.side === 'white' ? { White: own, Black: bot } : { White: bot, Black: own });
}
