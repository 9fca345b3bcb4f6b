import { plural } from '../../config/words.ts';
import type { Outcome } from '../../shapes/outcome.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { indent, table } from './words.ts';

/** Empty while nothing has been recorded. */
export function formatOutcome(outcome: Outcome): string {
  const { landing, revertedBy, verdict, satisfaction, satisfactionQuote, conduct, settledReward, keptCommit } = outcome;
  const landed = landing && `by ${landing.how} on ${landing.at.slice(0, 10)}, in ${landing.commit.slice(0, 7)}`;
  const facts = {
    Landed: landed ?? (conduct && 'not yet'),
    'Keep rate': formatKeepRates(outcome),
    Reverted: revertedBy && `in ${revertedBy.slice(0, 7)}`,
    'As kept': keptCommit?.slice(0, 7),
    Verdict:
      verdict !== null && `${verdict ? 'accepted' : 'rejected'}${outcome.verdictBy ? ` by ${outcome.verdictBy}` : ''}`,
    Reason: outcome.verdictReason && oneLine(outcome.verdictReason, 200),
    Satisfaction: satisfaction !== null && `${satisfaction}, from "${oneLine(satisfactionQuote ?? '', 100)}"`,
    Conduct:
      conduct &&
      `${plural(conduct.thrashing, 'repeated call')}, ${plural(conduct.refusedCommands, 'refused command')}, ${plural(conduct.tokens, 'token')}`,
    'Settled reward': settledReward?.toFixed(2),
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return rows.length > 0 ? `Outcome\n${indent(table(rows))}` : '';
}

/** What people did with the change, in a word. */
export function fateOf({ reverted, verdict, landed }: Outcome): string | undefined {
  if (reverted) return 'reverted';
  if (verdict === false) return 'rejected';
  if (landed) return 'landed';
  return verdict ? 'accepted' : undefined;
}

function formatKeepRates({ keepRate, keepRateAt: { day1, day7, day30 } }: Outcome): string {
  return Object.entries({ now: keepRate, 'after 1 day': day1, 'after 7 days': day7, 'after 30 days': day30 })
    .flatMap(([when, rate]) => (rate === null ? [] : `${Number((rate * 100).toFixed(1))}% ${when}`))
    .join(', ');
}
