import { Problem } from '../../../config/problem.ts';
import { giveVerdict } from '../../../rewards/outcomes/verdict.ts';
import { type CommonOptions, type Result, toRunId } from '../../command.ts';
import { withHost } from '../../host.ts';
import { formatOutcome } from '../../output/outcome.ts';

export async function verdict(_options: CommonOptions, argument = ''): Promise<Result> {
  const [, id, word] = argument.trim().match(/^(\S+)\s+(accept|reject)(?:ed)?$/i) ?? [];
  if (!id || !word) throw new Problem('invalid', 'A verdict is accept or reject: burnish verdict ID accept');
  return withHost(async ({ store }) => {
    const run = await giveVerdict(store, toRunId(id), word.toLowerCase() === 'accept');
    return { json: run, text: formatOutcome(run.outcome) };
  });
}
