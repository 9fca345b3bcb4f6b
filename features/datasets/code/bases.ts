import { setImmediate as letOthersRun } from 'node:timers/promises';
import { batchesByBytes } from '../../../config/batches.ts';
import { decodeText } from '../../../config/text-file.ts';
import type { Project } from '../../../jobs/project.ts';
import { excludedPaths, writtenByProgram } from '../../../memory/index/exclusions.ts';
import { changedBlobs, keyOf, sizesOf } from '../../../rewards/datasets/git/diffs.ts';
import { safeLinesOf } from '../../../rewards/datasets/git/secret-lines.ts';
import { isCode } from '../../../workspace/file-kinds.ts';
import { type ChangedFile, listFiles, readObjects } from '../../../workspace/git/trees.ts';
import { isSample, isTestFile } from '../../../workspace/test-files.ts';
import { type Passage, passagesOf } from './passages.ts';

const MOST_BYTES_OF_FILE = 400_000;
const BYTES_AT_ONCE = 4_000_000;

export interface CutFile {
  lines: string[];
  passages: Passage[];
}

/** One commit's code. Tests are only among the files. */
export interface Base {
  files: Map<string, CutFile>;
  passages: Set<Passage>;
  holding: Map<string, Set<Passage>>;
  named: Map<string, Set<Passage>>;
}

type Source = Pick<Project, 'repository' | 'isHidden' | 'scrub'>;

/**
 * Gives the function that takes one `Base` through the bases of some tasks. It reads only the files in which each differs
 * from the one before, which for synthesised tasks are two.
 */
export function basesIn(source: Source) {
  const { git } = source.repository;
  const base: Base = { files: new Map(), passages: new Set(), holding: new Map(), named: new Map() };
  let current: string | undefined;

  return async function* <Task extends { base: string }>(tasks: Task[]): AsyncIterable<[Task, Base]> {
    const start = current ?? tasks[0]?.base;
    if (!start) return;
    const initial = current ? [] : (await listFiles(git, start)).map(({ path, blob }) => ({ path, after: blob }));
    const ranges = tasks.map((task, i) => ({ task, from: tasks[i - 1]?.base ?? start, to: task.base }));
    const changed = await changedBlobs(git, ranges);
    const steps: (ChangedFile | { task: Task })[] = [
      ...initial,
      ...ranges.flatMap((range) => [...(changed.get(keyOf(range)) ?? []), range]),
    ];
    const sizes = await readableAmong(
      source,
      steps.filter((step) => 'path' in step),
    );
    const sizeOf = (step: (typeof steps)[number]) => ('path' in step ? sizes.get(nameOf(step)) : undefined);

    for (const batch of batchesByBytes(steps, (step) => sizeOf(step) ?? 0, { bytes: BYTES_AT_ONCE })) {
      const wanted = batch.flatMap((step) => ('path' in step && sizeOf(step) !== undefined && step.after) || []);
      const blobs = await readObjects(git, [...new Set(wanted)]);
      for (const step of batch) {
        if ('path' in step) {
          const bytes = sizeOf(step) === undefined ? undefined : blobs.get(step.after ?? '');
          put(base, step.path, bytes && linesOf(bytes, source));
          await letOthersRun();
        } else {
          current = step.task.base;
          yield [step.task, base];
        }
      }
    }
  };
}

const nameOf = ({ path, after }: ChangedFile) => `${after} ${path}`;

/** The sizes of those that may be shown. */
async function readableAmong({ repository: { git }, isHidden }: Source, files: ChangedFile[]) {
  const code = files.flatMap(({ path, after }) =>
    after && isCode(path) && !isSample(path) ? { path, blob: after } : [],
  );
  if (code.length === 0) return new Map<string, number>();
  const { excluded } = await excludedPaths(git, code, isHidden);
  const sizes = await sizesOf(
    git,
    'blob',
    code.map(({ blob }) => blob),
  );
  const readable = code.filter(({ path, blob }) => !excluded.has(path) && (sizes.get(blob) ?? 0) <= MOST_BYTES_OF_FILE);
  return new Map(readable.map(({ path, blob }) => [nameOf({ path, after: blob }), sizes.get(blob) ?? 0]));
}

function linesOf(bytes: Buffer, { scrub }: Source): string[] | undefined {
  const text = decodeText(bytes);
  const lines = text.includes('\0') ? undefined : safeLinesOf(text, scrub);
  return lines && !writtenByProgram(lines, bytes.length) ? lines : undefined;
}

/** With no lines, the file is taken out. */
function put(base: Base, path: string, lines: string[] | undefined): void {
  const before = base.files.get(path)?.passages ?? [];
  const passages = lines ? passagesOf(path, lines, before) : [];
  if (lines) base.files.set(path, { lines, passages });
  else base.files.delete(path);
  if (isTestFile(path)) return;

  const kept = new Set(passages);
  for (const passage of before.filter((old) => !kept.has(old))) {
    for (const list of listsOf(base, passage)) list.delete(passage);
  }
  for (const passage of passages.filter((fresh) => !base.passages.has(fresh))) {
    for (const list of listsOf(base, passage)) list.add(passage);
  }
}

function listsOf({ passages, holding, named }: Base, { presence, name }: Passage): Set<Passage>[] {
  const listIn = (lists: Map<string, Set<Passage>>, key: string) => {
    const list = lists.get(key) ?? new Set();
    lists.set(key, list);
    return list;
  };
  const byTerm = [...presence.keys()].map((term) => listIn(holding, term));
  return [passages, ...byTerm, ...(name ? [listIn(named, name)] : [])];
}
