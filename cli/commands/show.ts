import { Problem } from '../../config/problem.ts';
import { dollars } from '../../config/words.ts';
import type { Host } from '../../graph/project.ts';
import { patchOfRun } from '../../graph/requests/requests.ts';
import type { Span } from '../../store/shapes/span.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { type CommonOptions, type Result, repoOf, toRunId } from '../command.ts';
import { withHost } from '../host.ts';
import { formatRun } from '../output/run.ts';
import { table } from '../output/words.ts';

const LISTED_RUNS = 20;

export function show(options: CommonOptions & { diff?: boolean; trace?: boolean }, id?: string): Promise<Result> {
  return withHost(async (host) => {
    if (id === undefined) {
      if (options.diff || options.trace)
        throw new Problem('invalid', 'Give the id of a run. `burnish show` lists them.');
      return listRuns(host, await findCheckout(repoOf(options)));
    }

    const run = await host.store.runs.get(toRunId(id));
    if (options.diff) {
      const patch = await patchOfRun(run);
      return { json: { diff: patch.toString() }, text: process.stdout.isTTY ? patch.toString() : patch };
    }
    if (options.trace) {
      const spans = await host.store.spans.of(run.id);
      return {
        json: { spans },
        text: table([['KIND', 'AGENT', 'NAME', 'MS', 'IN', 'OUT', 'COST', 'ERROR'], ...spans.map(toRow)]),
      };
    }
    const trial = await host.store.trialSites.find((await host.store.runs.row(run.id)).repositoryId);
    return { json: run, text: await formatRun(run, trial) };
  });
}

async function listRuns({ store }: Host, root: string): Promise<Result> {
  const page = await store.runs.list({ repositoryIds: [await store.repositories.idOf(root)], limit: LISTED_RUNS });
  const rows = page.items.map(({ id, status, createdAt, attempts, candidate, prompt }) => [
    id,
    status,
    createdAt.slice(0, 16).replace('T', ' '),
    String(attempts.findLast((attempt) => attempt.candidate === candidate)?.reward?.total ?? ''),
    oneLine(prompt, 60),
  ]);
  const text =
    rows.length > 0
      ? table([['ID', 'STATUS', 'STARTED (UTC)', 'REWARD', 'REQUEST'], ...rows])
      : `${root} has no runs yet.`;
  return { json: page, text };
}

function toRow({ kind, agent, name, durationMs, inputTokens, outputTokens, costUsd, errorClass }: Span): string[] {
  const tokens = [inputTokens, outputTokens].map((count) => (kind === 'model' ? String(count) : ''));
  return [
    kind,
    agent ?? '',
    oneLine(name, 40),
    String(durationMs),
    ...tokens,
    costUsd === null ? '' : dollars(costUsd),
    errorClass ?? '',
  ];
}
