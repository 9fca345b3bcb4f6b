import { openProject } from '../../graph/project.ts';
import { type Refresh, refreshRun } from '../../graph/workshop/refresh.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { type CommonOptions, EXIT, type Result, toRunId } from '../command.ts';
import { withHost } from '../host.ts';
import { whileInterruptible } from '../interruptible.ts';
import { formatFaults } from '../output/attempt.ts';
import { progressLog } from '../output/progress-log.ts';
import { indent } from '../output/words.ts';

export async function refresh({ onto }: CommonOptions & { onto?: string }, argument = ''): Promise<Result> {
  return withHost(async (host) => {
    const { id, repo } = await host.store.runs.get(toRunId(argument));
    const project = await openProject(host, await findCheckout(repo));
    const result = await whileInterruptible((signal) => refreshRun(project, id, { onto, log: progressLog(), signal }));
    const isNo = result.status === 'conflict' || result.status === 'rejected';
    return { json: result, text: describe(result), exitCode: isNo ? EXIT.no : EXIT.done };
  });
}

function describe(result: Refresh): string {
  const { branch } = result;
  const onto = result.onto.slice(0, 7);
  switch (result.status) {
    case 'current':
      return `${branch} is up to date with ${onto}.`;
    case 'merged':
      return `${onto} has the changes of ${branch} already.`;
    case 'conflict':
      return `${branch} conflicts with ${onto}, and was left as it is:\n${indent(result.files.join('\n'))}\nRebase it with git, or make the request again.`;
    case 'refreshed':
      return [`${branch} is rebased on ${onto}, and passes.`, ...formatFaults(result).map((line) => indent(line))].join(
        '\n',
      );
    case 'rejected':
      return [
        `${branch} does not pass on ${onto}, and was left as it is.`,
        ...formatFaults(result).map((line) => indent(line)),
        `To have the rebased commit mended: burnish run --base ${result.commit.slice(0, 12)} "REQUEST"`,
      ].join('\n');
  }
}
