import { Problem } from '../../config/problem.ts';
import { dollars } from '../../config/words.ts';
import type { Span } from '../../shapes/span.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { type Result, toRunId } from '../command.ts';
import { formatStatus } from '../output/run.ts';
import { minuteOf, table } from '../output/words.ts';
import { reportOn, type ServerOptions, type Source, withRuns } from '../runs.ts';

const LISTED_RUNS = 20;

export function show(options: ServerOptions & { diff?: boolean; trace?: boolean }, id?: string): Promise<Result> {
  return withRuns(options, async (source) => {
    const { runs } = source;
    if (id === undefined) {
      if (options.diff || options.trace)
        throw new Problem('invalid', 'Give the id of a run. `burnish show` lists them.');
      return listRuns(source);
    }

    const run = await runs.get(toRunId(id));
    if (options.diff) {
      const patch = await runs.diff(run.id);
      return { json: { diff: patch.toString() }, text: process.stdout.isTTY ? patch.toString() : patch };
    }
    if (options.trace) {
      const spans = await runs.trace(run.id);
      return {
        json: { spans },
        text: table([['KIND', 'AGENT', 'NAME', 'MS', 'IN', 'OUT', 'COST', 'ERROR'], ...spans.map(toRow)]),
      };
    }
    return { json: run, text: await reportOn(run, source) };
  });
}

async function listRuns({ runs, root, server }: Source): Promise<Result> {
  const page = await runs.list(LISTED_RUNS);
  const rows = page.items.map((run) => [
    run.id,
    formatStatus(run),
    minuteOf(run.createdAt),
    run.createdBy ?? '',
    run.reward === null ? '' : String(Number(run.reward.toFixed(2))),
    oneLine(run.prompt, 60),
  ]);
  const text =
    rows.length > 0
      ? table([['ID', 'STATUS', 'STARTED (UTC)', 'BY', 'REWARD', 'REQUEST'], ...rows])
      : `${server?.name ?? (await root())} has no runs yet.`;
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
