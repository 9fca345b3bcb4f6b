import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import { isCode } from '../../../workspace/file-kinds.ts';
import type { Change, Code } from '../git/changes.ts';
import { safeLinesOf } from '../git/secret-lines.ts';
import type { Corpus, Drop, Example, ShownFile } from './example.ts';
import type { Task } from './tasks.ts';

interface TaskCode {
  run: RunRecord;
  code: Code;
  task: Task;
  changes: (Change | Drop)[];
}

type Lines = NonNullable<ShownFile['lines']>;

/** Longer files are cut to the parts that matter. */
const LONGEST_WHOLE_FILE = 4000;
/** With less around them, the lines that are shown would be the lines to change. */
const MARGINS = [25, 10] as const;

/**
 * The prompt that all of a task's patches answer: the request, and the parent's text of the files that any of them
 * changes or duplicates. Those are shown alike and in the order of their paths, so nothing tells which side touched which.
 */
export function reconstruct(corpus: Corpus, taskCode: TaskCode): Pick<Example, 'prompt' | 'tools' | 'trimmed'> {
  const { run, code, task } = taskCode;
  const files = [...placesOf(taskCode)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, places]) => {
      const text = code.textOf(task.parent, path);
      return text === undefined || text.includes('\0') ? [] : [{ path, text, places }];
    });
  const acceptance = run.acceptance.filter((file) => !corpus.isHidden(file.path));
  const promptWith = (margin: number, longestWhole: number) =>
    corpus.promptOf({
      request: run.prompt,
      history: task.history,
      acceptance,
      files: files.flatMap(({ path, text, places }) =>
        text.length <= longestWhole
          ? [{ path, text }]
          : excerptsOf(path, safeLinesOf(text, corpus.scrub), places, isCode(path) ? margin : 0),
      ),
    });
  return {
    prompt: promptWith(MARGINS[0], LONGEST_WHOLE_FILE),
    tools: [],
    *trimmed() {
      for (const margin of MARGINS) yield promptWith(margin, 0);
    },
  };
}

function placesOf({ run, task, changes }: TaskCode): Map<string, Lines[]> {
  const places = new Map<string, Lines[]>();
  const add = (path: string, lines: Lines[]) => places.set(path, [...(places.get(path) ?? []), ...lines]);
  for (const { path, text } of changes.flatMap((change) => (typeof change === 'string' ? [] : change.files))) {
    const hunks = [...text.matchAll(/\n@@ -(\d+)(?:,(\d+))?/g)];
    add(
      path,
      hunks.map(([, first, count = 1]) => ({ first: Number(first), last: Number(first) + Number(count) - 1 })),
    );
  }
  for (const { original } of task.attempts.flatMap((attempt) => attempt.duplicates)) {
    add(original.file, [{ first: original.startLine, last: original.endLine }]);
  }
  for (const { path } of run.acceptance) places.delete(path);
  return places;
}

/** The parts of a file at some places, with neighbours joined. */
export function excerptsOf(path: string, lines: string[], places: Lines[], margin = 0): ShownFile[] {
  const spans: Lines[] = [];
  for (const place of places.toSorted((a, b) => a.first - b.first)) {
    const span = { first: Math.max(place.first - margin, 1), last: Math.min(place.last + margin, lines.length) };
    const previous = spans.at(-1);
    if (previous && span.first <= previous.last + 1) previous.last = Math.max(previous.last, span.last);
    else if (span.first <= span.last) spans.push(span);
  }
  return spans.map((span) => {
    const text = lines.slice(span.first - 1, span.last).join('\n');
    return span.first === 1 && span.last === lines.length ? { path, text } : { path, text, lines: span };
  });
}
