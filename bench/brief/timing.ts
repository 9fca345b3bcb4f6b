import path from 'node:path';
import { gitIn } from '../../workspace/git/git.ts';
import { memoryOf } from '../open-memory.ts';
import { BURNISH, measure, median, printTable, scratchFolder } from '../support.ts';
import { isScored, latestCommits } from './commits.ts';

const REQUESTS = 9;

/** The first index of a repository's history, and then `burnish brief` as a whole process, with its latest subjects. */
export async function printTimings(folders: string[]): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const folder of folders) {
    const git = gitIn(folder);
    process.env.BURNISH_HOME = scratchFolder();
    const { history } = await memoryOf(folder, {});
    const started = performance.now();
    await history.recent('HEAD', 1);
    const firstIndex = (performance.now() - started) / 1000;

    const brief = (request: string, env = {}) =>
      measure([...BURNISH, 'brief', '--repo', folder, '--ref', 'HEAD', '--json', '--', request], env);
    const requests = (await latestCommits(git, REQUESTS)).filter(isScored).map(({ subject }) => subject);
    const cold = brief(requests[0] ?? 'Fix it', { BURNISH_HOME: scratchFolder() });
    brief('Index the code');
    const warm = requests.map((request) => brief(request));
    const times = warm.map(({ seconds }) => seconds);
    const figures = [
      firstIndex,
      cold.seconds,
      median(times),
      Math.max(...times),
      median(warm.map((run) => run.cpuSeconds)),
    ];
    const commits = await git.text(['rev-list', '--count', 'HEAD']);
    rows.push([path.basename(folder), commits, ...figures.map((seconds) => `${seconds.toFixed(2)} s`)]);
  }
  const header = ['First index of history', 'First `brief`, with the code', 'Warm `brief`', 'Slowest', 'Warm, CPU'];
  printTable(['Repository', 'Commits', ...header], rows);
}
