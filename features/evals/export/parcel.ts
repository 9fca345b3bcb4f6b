// Gathers what leaves with a task, and keeps back what must not.

import { hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { groupBy } from '../../../config/group-by.ts';
import { decodeText } from '../../../config/text-file.ts';
import { editsToTests } from '../../../graph/judge/hidden-tests.ts';
import { type EvalTask, isTested } from '../../../shapes/evals/eval-task.ts';
import { openBlobReader } from '../../../workspace/git/blob-reader.ts';
import { editTree, entriesOf } from '../../../workspace/git/edit-tree.ts';
import { splitRecords } from '../../../workspace/git/git.ts';
import { quotePath } from '../../../workspace/git/quoting.ts';
import { fetchMissing, readOrigin } from '../../../workspace/git/setup/origin.ts';
import { readObjects, type TreeEntry } from '../../../workspace/git/trees.ts';
import { fromRaw } from '../../../workspace/raw-text.ts';
import { type Job, LeftOut, type Parcel } from './format.ts';

/** The first part of every base: one commit, which says nothing of where it is from. */
const OPENING = 'commit refs/heads/main\ncommitter Task <task@localhost> 1735689600 +0000\ndata 6\nStart\n';
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';
const SUBMODULE = '160000';

/** Its `path` is raw, since git allows any bytes there, and `name` is that path as text. */
type File = TreeEntry & { name: string };

export async function openParcels({ source, scratch, warn }: Job, tasks: EvalTask[]) {
  const { repository, isHidden, secrets, scrub } = source;
  const { git } = repository;
  const origin = await readOrigin(git, repository.root);
  const present = new Set((await readObjects(git, [...new Set(tasks.flatMap(commitsOf))])).keys());
  const changing = new Set(tasks.flatMap(({ touched }) => touched));
  const blobs = openBlobReader(git);
  const parts = new Map<string, Promise<string>>();
  const places = new Map<string, string>();
  const opening = path.join(scratch, 'opening.gz');
  await writeFile(opening, gzipSync(OPENING));

  /** A file is in the same part of every base, and the files that tasks differ in have small parts of their own. */
  function placeOf({ name }: File): string {
    const place =
      places.get(name) ?? String(Number.parseInt(hash('md5', name).slice(0, 4), 16) % (changing.has(name) ? 16 : 4));
    places.set(name, place);
    return changing.has(name) ? `changing ${place}` : place;
  }

  function partOf(files: File[]): Promise<string> {
    const key = hash('sha1', files.map(({ mode, object, path: raw }) => `${mode}${object}${raw}`).join('\0'));
    const part = parts.get(key) ?? writePart(files, path.join(scratch, `${key}.gz`));
    parts.set(key, part);
    return part;
  }

  async function writePart(files: File[], target: string): Promise<string> {
    const contents = await blobs.read(files.map(({ object }) => object));
    const stream = files.flatMap(({ mode, object, name, path: raw }) => {
      const content = contents.get(object) ?? Buffer.of();
      requireFit(name, content);
      return [Buffer.from(`M ${mode} inline ${quotePath(raw)}\ndata ${content.length}\n`, 'latin1'), content];
    });
    await writeFile(target, gzipSync(Buffer.concat(stream)));
    return target;
  }

  function requireFit(name: string, content: Buffer): void {
    if (isHidden(name)) throw new LeftOut('hidden', `It changes ${name}, which .burnishignore hides.`);
    if (content.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
      throw new LeftOut('lfs', `${name} is in Git LFS. If the tests do without it, list it in .burnishignore.`);
    }
    const [found] = secrets.find(`${name}\n${decodeText(content)}`);
    if (!found) return;
    throw new LeftOut('secret', `${name} holds the value of ${found.secret.name}. List it in .burnishignore.`);
  }

  async function filesOf(commit: string): Promise<File[]> {
    const listing = await git.bytes(['ls-tree', '-r', '-z', '--full-tree', commit]);
    return splitRecords(listing.toString('latin1')).map((record) => {
      const [, mode = '', object = '', raw = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      return { mode, object, path: raw, name: fromRaw(raw) };
    });
  }

  /** The base's tree with the hidden tests, and that with the rest of the solution. */
  async function treesOf(task: EvalTask) {
    const { base, solution } = task;
    const edits = await editsToTests(git, task);
    if (edits.length === 0) return { tested: base, fixed: solution ?? undefined };
    const atBase = await entriesOf(git, base);
    const undone = edits.map(({ path: file }) => ({ path: file, entry: atBase.get(file) }));
    const fixed = solution ? await editTree(git, solution, undone) : undefined;
    return { tested: await editTree(git, base, edits), fixed };
  }

  async function requireFitChange(base: string, tree = base): Promise<void> {
    if (tree === base) return;
    const records = splitRecords(await git.text(['diff-tree', '-r', '-z', '--no-renames', base, tree]));
    for (let i = 0; i < records.length; i += 2) {
      const [header = '', name = ''] = records.slice(i, i + 2);
      const [, mode, , object = '', status] = header.split(' ');
      if (mode === SUBMODULE) throw inSubmodule(name);
      requireFit(name, (status !== 'D' && (await blobs.read([object])).get(object)) || Buffer.of());
    }
  }

  async function pack(task: EvalTask): Promise<Parcel> {
    if (!isTested(task)) throw new LeftOut('no-tests', 'It has no tests. Give it some with `eval add RUN --test`.');
    for (const commit of commitsOf(task)) {
      if (!present.has(commit)) throw new LeftOut('missing', `This clone lacks its commit ${commit.slice(0, 7)}.`);
      await fetchMissing(origin, commit);
    }

    const [all, trees] = await Promise.all([filesOf(task.base), treesOf(task)]);
    const sides = groupBy(all, ({ name, mode }) => isHidden(name) || (mode === SUBMODULE && isHidden(`${name}/`)));
    const files = sides.get(false) ?? [];
    const submodule = files.find(({ mode }) => mode === SUBMODULE);
    if (submodule) throw inSubmodule(submodule.name);
    for (const tree of [trees.tested, trees.fixed]) await requireFitChange(task.base, tree);
    const own: string[] = [];
    for (const together of groupBy(files, placeOf).values()) own.push(await partOf(together));

    const hidden = (sides.get(true) ?? []).map(({ name }) => name);
    if (hidden.length > 0) warn('Files that .burnishignore hides are left out. Tests that need them will fail.');
    const paths = files.map(({ name }) => name);
    return { task, prompt: scrub(task.prompt), paths, hidden, parts: [opening, ...own], ...trees };
  }

  return { pack, close: blobs.close };
}

function commitsOf({ base, solution }: EvalTask): string[] {
  return solution ? [base, solution] : [base];
}

function inSubmodule(name: string): LeftOut {
  return new LeftOut('submodule', `${name} is a submodule. If the tests do without it, list it in .burnishignore.`);
}
