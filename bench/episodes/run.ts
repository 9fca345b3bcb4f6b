// Times episodes, and hunts for their answers, in repositories whose main suite has tasks in the usual data folder.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { resolveHome } from '../../config/home.ts';
import { drawFrom } from '../../rewards/maths/draw.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import { type Git, gitIn } from '../../workspace/git/git.ts';
import { type BenchServer, serve } from '../server.ts';
import { median, printTable } from '../support.ts';
import { openEpisode, timed } from './episode.ts';
import { hunt, originalLines } from './hunt.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { timed: { type: 'string', default: '7' }, hunted: { type: 'string', default: '10' } },
});
if (positionals.length === 0) {
  console.error('Name repositories that have tasks: npm run bench:episodes -- [--timed N] [--hunted N] DIR…');
  process.exit(2);
}
const home = resolveHome(process.env);
// A set-up needs the machine's registries and certificates.
const { BURNISH_TOKEN: _, ...env } = process.env;

async function sampleOf(server: BenchServer, size: number): Promise<EvalTask[]> {
  const get = async <T>(route: string) => (await (await server.send(route)).json()) as T;
  const { tasks } = await get<{ tasks: { id: string }[] }>('/v1/suites/main');
  const ids = tasks.map(({ id }) => id).sort((a, b) => drawFrom(a) - drawFrom(b));
  return Promise.all(ids.slice(0, size).map((id) => get<EvalTask>(`/v1/suites/main/tasks/${id}`)));
}

/** Plays the real fix of a task that this server has not opened. Times are in milliseconds. */
async function solve(server: BenchServer, git: Git, task: EvalTask) {
  const cpuBefore = server.cpuMs();
  const [open, episode] = await timed(() => openEpisode(server, task.id));
  const openCpu = server.cpuMs() - cpuBefore;
  const [read] = await timed(() => episode.call('read_range', { path: task.touched[0] }));
  for (const file of task.touched) {
    const content = (await git.bytes(['show', `${task.solution}:${file}`])).toString();
    await episode.call('write_file', { path: file, content });
  }
  const [firstRun] = await timed(() => episode.run('true'));
  const [run] = await timed(() => episode.run(':'));

  const checks = new Map<string, number>();
  for (const [, name = '', command = ''] of episode.briefing.matchAll(/^- (test|lint|typecheck|build|e2e): `(.*)`/gm)) {
    checks.set(name, (await timed(() => episode.run(command)))[0] - run);
  }
  const allChecks = [...checks.values()].reduce((sum, ms) => sum + ms, 0);
  // The first may be answered with a notice.
  let [grading, last] = await timed(episode.finish);
  if (!last.done) [grading, last] = await timed(episode.finish);
  await episode.end();
  const times = { open, openCpu, read, firstRun, run, tests: checks.get('test') ?? 0, allChecks, grading };
  return { times, isSolved: last.score?.solved === true };
}

const timings: (string | number)[][] = [];
const hunts: (string | number)[][] = [];
for (const root of positionals.map((folder) => path.resolve(process.env.INIT_CWD ?? '.', folder))) {
  const [name, git] = [path.basename(root), gitIn(root)];
  const server = await serve({ home, roots: [root], env });
  const sample = await sampleOf(server, Math.max(Number(values.timed), Number(values.hunted)));

  const played: Awaited<ReturnType<typeof solve>>[] = [];
  for (const task of sample.slice(0, Number(values.timed))) played.push(await solve(server, git, task));
  const [first, ...warm] = played.map(({ times }) => times);
  if (first) {
    const medians = (Object.keys(first) as (keyof typeof first)[]).map((key) => median(warm.map((one) => one[key])));
    const solved = `${played.filter(({ isSolved }) => isSolved).length} of ${played.length}`;
    timings.push([name, ...[first.open, ...medians].map(Math.round), solved]);
  }

  const counts = { hunted: 0, withLines: 0, found: 0, solved: 0 };
  for (const task of sample.slice(0, Number(values.hunted))) {
    const lines = await originalLines(git, task);
    const { places, isSolved } = await hunt(await openEpisode(server, task.id), { task, lines, folders: [root, home] });
    if (places.length > 0) console.error(`${name} ${task.id}: ${places.slice(0, 5).join(', ')}`);
    counts.hunted++;
    counts.withLines += Number(lines.length > 0);
    counts.found += Number(places.length > 0);
    counts.solved += Number(isSolved);
  }
  hunts.push([name, ...Object.values(counts)]);
  await server.stop();
}

console.log("Milliseconds. After the server's first episode, the medians for tasks that it had not opened.\n");
const steps = ['Read', 'First command', 'Later command'];
const grading = ['Tests, bare', 'All checks, bare', '`finish`', 'Real fix solves'];
printTable(['Repository', 'First opening', 'Opening', 'Its CPU time', ...steps, ...grading], timings);
console.log();
printTable(['Repository', 'Tasks hunted', 'With a line of their own', 'A line found', 'Solved'], hunts);
