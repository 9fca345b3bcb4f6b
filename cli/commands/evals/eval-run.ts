import { runEval } from '../../../evals/trials/run.ts';
import { openProject } from '../../../graph/project.ts';
import { findCheckout } from '../../../workspace/git/repository.ts';
import { EXIT, type Result, repoOf } from '../../command.ts';
import { withHost } from '../../host.ts';
import { formatEval } from '../../output/evals/eval.ts';
import { conduct } from './conduct.ts';
import type { TrialOptions } from './options.ts';

export async function evalRun(options: TrialOptions): Promise<Result> {
  const root = await findCheckout(repoOf(options));
  return withHost(async (host) => {
    const project = await openProject(host, root);
    const ended = await conduct(project, options, (plan) => runEval(project, { ...plan, repeats: options.repeats }));
    return { json: ended, text: `\n${formatEval(ended)}`, exitCode: ended.status === 'complete' ? EXIT.done : EXIT.no };
  });
}
