// A scripted teacher for `burnish collect`. It knows each task's fix, and makes it as a Coder would.
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import type { Call } from '../coder/scripted-model.ts';
import type { Script } from '../evals/model.ts';

export type Taught = Pick<EvalTask, 'prompt' | 'base' | 'solution' | 'functions'>;

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/** For each broken file: read it, and edit it. Then run the tests, and finish. */
export async function scriptFor(git: Git, { prompt, base, solution, functions = [] }: Taught): Promise<Script> {
  const calls: Call[] = [];
  for (const { path, before, after } of await changedFiles(git, base, solution ?? base)) {
    if (!before || !after) throw new Error(`The teacher only edits files, and ${base} adds or removes ${path}.`);
    const linesOf = async (blob: string) => (await git.bytes(['cat-file', 'blob', blob])).toString().split('\n');
    const diff = await git.text(['diff', '--unified=0', '--inter-hunk-context=2', before, after]);
    const edits = editsIn(diff, await linesOf(before), await linesOf(after));
    calls.push(['read_range', { path }], ...edits.map((edit): Call => ['str_replace', { path, ...edit }]));
  }
  const names = functions.map((one) => one.split('#').at(-1)).join(' and ');
  return { prompt, calls: [...calls, ['test_runner', {}], ['finish', { summary: `Fix ${names || 'the tests'}` }]] };
}

/** Each hunk, with as few lines around it as make it occur once. */
function editsIn(diff: string, broken: string[], fixed: string[]): { old: string; new: string }[] {
  return [...diff.matchAll(HUNK_HEADER)].map(([, oldLine, oldCount = 1, newLine, newCount = 1]) => {
    const [oldStart, oldEnd] = rangeOf(Number(oldLine), Number(oldCount));
    const [start, end] = rangeOf(Number(newLine), Number(newCount));
    // The hunks above this one have been applied.
    const [above, removed, below] = [fixed.slice(0, start), broken.slice(oldStart, oldEnd), broken.slice(oldEnd)];
    const file = [...above, ...removed, ...below].join('\n');
    for (let around = 0; ; around++) {
      const framed = (lines: string[]) =>
        [...above.slice(Math.max(0, start - around)), ...lines, ...below.slice(0, Math.floor(around / 2))].join('\n');
      const edit = { old: framed(removed), new: framed(fixed.slice(start, end)) };
      if (edit.old.trim() && edit.new && file.indexOf(edit.old) === file.lastIndexOf(edit.old)) return edit;
    }
  });
}

/** Git numbers an empty range by the line before it. */
function rangeOf(line: number, count: number): [number, number] {
  return count === 0 ? [line, line] : [line - 1, line - 1 + count];
}
