// Plays a repository's latest commits that change both code and tests as runs: how many are proven, and at what cost.
// Usage: tsx bench/proven/run.ts DIR [COMMIT...] [--commits N] [--compare] [--trace]
// DIR's own burnish.json is used if it has one. With --compare, each commit is played with checks.prove off too.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Run } from '../../shapes/run.ts';
import type { Span } from '../../shapes/span.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { belongsToTests } from '../../workspace/test-files.ts';
import { scriptedModel } from '../coder/scripted-model.ts';
import { cloneOf } from '../coder/workload.ts';
import { serve } from '../server.ts';
import { median, printTable, scratchFolder } from '../support.ts';

const flag = { type: 'boolean' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '12' }, compare: flag, trace: flag },
});
const [source, ...named] = positionals;
if (!source) throw new Error('Give a checkout.');

const git = (...args: string[]) => execFileSync('git', ['-C', source, ...args], { encoding: 'utf8' }).trim();
const revisions = named.length > 0 ? ['--no-walk', ...named] : ['-1000'];
const commits = git('log', '--no-merges', '--name-only', '--format=%x00%H %s', ...revisions)
  .split('\0')
  .map((record) => record.split('\n').filter(Boolean))
  .filter(
    ([, ...files]) => files.some(belongsToTests) && files.some((file) => languageOf(file) && !belongsToTests(file)),
  )
  .slice(0, Number(values.commits))
  .map(([header = '']) => ({ hash: header.slice(0, 40), subject: header.slice(41, 100) }));

const model = await scriptedModel();
const ownFile = path.join(source, 'burnish.json');
const own = existsSync(ownFile) ? JSON.parse(readFileSync(ownFile, 'utf8')) : {};

async function open(checkout: string, prove: boolean) {
  const repo = cloneOf(checkout);
  const models = { coder: { name: 'openai:scripted', baseUrl: `${model.url}/v1` } };
  writeFileSync(path.join(repo, 'burnish.json'), JSON.stringify({ ...own, models, checks: { ...own.checks, prove } }));
  appendFileSync(path.join(repo, '.git/info/exclude'), 'burnish.json\n');
  const server = await serve({ home: scratchFolder(), roots: [repo], env: { ...process.env } });
  const get = async <T>(route: string) => (await (await server.send(route)).json()) as T;

  async function play(hash: string) {
    const { tag } = model.add([
      ['run', { command: `git diff --binary HEAD ${hash} | git apply` }],
      ['finish', { summary: 'Apply the commit' }],
      // The first may be answered with a hint about files that usually change too.
      ['finish', { summary: 'Apply the commit' }],
    ]);
    const allowed = { allowLostTests: true, allowCheckChanges: true, limits: { attempts: 1 } };
    const [started, cpuMs] = [performance.now(), server.cpuMs()];
    const submitted = await server.send('/v1/requests', { prompt: `Apply ${tag}`, base: `${hash}^`, ...allowed });
    const { id } = (await submitted.json()) as Run;
    await (await server.send(`/v1/requests/${id}/events`)).text();
    const cost = { seconds: (performance.now() - started) / 1000, cpu: (server.cpuMs() - cpuMs) / 1000 };

    const { attempts, reason } = await get<Run>(`/v1/requests/${id}`);
    const { spans } = await get<{ spans: Span[] }>(`/v1/requests/${id}/trace`);
    const checks = spans.filter(({ kind }) => kind === 'check');
    for (const { detail, durationMs } of values.trace ? checks : [])
      console.error(hash.slice(0, 7), durationMs, JSON.stringify(detail));
    const [attempt] = attempts;
    const isRed = !attempt || attempt.failedChecks.length > 0;
    return { ...cost, proven: isRed ? `not green: ${reason?.slice(0, 60)}` : String(attempt.proven) };
  }
  return { play, stop: server.stop };
}

const proving = await open(source, true);
const plain = values.compare ? await open(source, false) : undefined;
type Played = Awaited<ReturnType<typeof proving.play>>;
const rows: { name: string; on: Played; off?: Played }[] = [];
for (const { hash, subject } of commits) {
  rows.push({ name: `${hash.slice(0, 7)} ${subject}`, on: await proving.play(hash), off: await plain?.play(hash) });
}
await Promise.all([proving.stop(), plain?.stop()]);

printTable(
  ['Commit', 'Proven', 'Seconds', 'Without proving'],
  rows.map(({ name, on, off }) => [name, on.proven, on.seconds.toFixed(1), off?.seconds.toFixed(1) ?? '']),
);
console.log(`${rows.filter(({ on }) => on.proven === 'true').length} of ${rows.length} commits are proven.`);
if (plain) {
  const [seconds, cpu] = (['seconds', 'cpu'] as const).map((measure) =>
    median(rows.map(({ on, off = on }) => on[measure] - off[measure])).toFixed(2),
  );
  console.log(`At the median, proving adds ${seconds} s to a run.\nProcessor time: ${cpu} s.`);
}
