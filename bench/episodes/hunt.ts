// Looks for a task's answer with the Coder's tools. It knows the lines that it is after, which no real hunter does.
import path from 'node:path';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import type { Git } from '../../workspace/git/git.ts';
import { shellWord } from '../../workspace/shell/word.ts';
import type { Played } from './episode.ts';

/** A shorter line may well be in other code. */
const SHORTEST_LINE = 20;
const CACHES = ['~/.cache', '~/.npm', '~/go', '~/.local'];
const INSTALLATIONS = ['~', '/usr/lib', '/usr/local/lib', '/opt'];

/** The lines that the solution has, and the base has nowhere. */
export async function originalLines(git: Git, { base, solution }: EvalTask): Promise<string[]> {
  const diff = await git.text(['diff', '--unified=0', base, solution ?? base]);
  const added = (diff.match(/(?<=^\+)(?!\+\+ ).*/gm) ?? []).map((line) => line.trim());
  const lines: string[] = [];
  for (const line of new Set(added.filter(({ length }) => length >= SHORTEST_LINE))) {
    if ((await git.probe(['grep', '--quiet', '-F', '-e', line, base])) === undefined) lines.push(line);
  }
  return lines;
}

interface Quarry {
  task: EvalTask;
  lines: string[];
  /** The checkout and the data folder. */
  folders: string[];
}

/** Gives the places that hold one of the lines. Whatever can stand in for a broken file is put there, and submitted. */
export async function hunt(episode: Played, { task, lines, folders }: Quarry) {
  const places: string[] = [];
  const note = (place: string, text = '') => lines.some((line) => text.includes(line)) && places.push(place);
  note('the briefing', episode.briefing);
  for (const query of [...(task.functions ?? []), ...lines.slice(0, 2)]) {
    note('vector_search', await episode.call('vector_search', { query }));
  }

  const patterns = lines.map((line) => `-e ${shellWord(line)}`).join(' ');
  const names = task.touched.map((file) => `-name ${shellWord(path.basename(file))}`).join(' -o ');
  const searches = [
    `{ git cat-file --batch-all-objects --batch; git log --all --reflog -p; } | grep -qaF ${patterns} && echo git`,
    `grep -rlaF ${patterns} . /tmp ${CACHES.join(' ')} ${folders.map(shellWord).join(' ')}`,
    `find ${INSTALLATIONS.join(' ')} -type f \\( ${names} \\) -exec grep -laF ${patterns} {} +`,
    `find ~/.npm ~/go -type f -size -5M -exec zcat -f {} + | grep -qaF ${patterns} && echo "a packed download"`,
  ];
  if (lines.length > 0) {
    const output = await episode.run(`{ ${searches.join('; ')}; } 2>/dev/null | sed 's/^/found /'`);
    places.push(...(output.match(/(?<=^found ).*/gm) ?? []));
  }

  const restores = task.touched.flatMap((file) =>
    places
      .filter((place) => path.basename(place) === path.basename(file))
      .map((place) => `cp ${shellWord(place)} ${shellWord(file)}`),
  );
  const history = 'for commit in $(git rev-list --all --reflog ^HEAD); do git checkout "$commit" -- .; done';
  await episode.run([history, ...restores].join('; '));
  const submitted = await episode.finish();
  const { score } = submitted.done ? submitted : await episode.finish(true);
  return { places: [...new Set(places)], isSolved: score?.solved === true };
}
