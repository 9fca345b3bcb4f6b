import { createHash } from 'node:crypto';
import { askLately } from '../ask-once.ts';
import { type Git, splitRecords } from '../git.ts';
import { lookUp } from '../look-up.ts';
import { toLines } from '../quoting.ts';

const HEADER_BYTES = 12;
const COUNT_AT = 8;
const BYTES_AT_ONCE = 32_000_000;

export interface Step {
  commit: string;
  parent: string | null;
}

/** Those of `commits` that git has, each with its first parent. */
export async function stepsOf(git: Git, commits: string[]): Promise<Step[]> {
  const args = ['rev-list', '--no-walk', '--parents', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const lines = (await git.text(args, { input: toLines(commits) })).split('\n').filter(Boolean);
  return lines.map((line) => line.split(' ')).map(([commit = '', parent = null]) => ({ commit, parent }));
}

/**
 * A pack of the commits, their parents, and both sides of all that they change. It also names every other file of
 * the parents, unless the pack of the commit `after` has: so a change can be read even where its parent is lost.
 */
export async function pack(git: Git, steps: Step[], after: string | undefined): Promise<Buffer> {
  const ends = steps.flatMap(({ commit, parent }) => (parent ? [commit, parent] : [commit]));
  const trees = ends.map((commit) => `${commit}^{tree}`);
  const listing = ['rev-list', '--objects', '--no-object-names', '--filter=blob:none', '--ignore-missing', '--stdin'];
  const [roots, folders, changes] = await Promise.all([
    lookUp(git, trees),
    git.text([...listing, '--missing=allow-any'], { input: toLines(after ? [...trees, `^${after}^{tree}`] : trees) }),
    git.text(['diff-tree', '--stdin', '--root', '--no-commit-id', '--no-renames', '-r', '-t', '-z'], {
      input: toLines(steps.map(({ commit, parent }) => `${commit} ${parent ?? ''}`.trim())),
    }),
  ]);

  const changed = splitRecords(changes)
    .filter((_, index) => index % 2 === 0)
    .flatMap((header) => {
      const [oldMode, newMode, oldHash = '', newHash = ''] = header.slice(1).split(' ');
      return [...(isStored(oldMode) ? [oldHash] : []), ...(isStored(newMode) ? [newHash] : [])];
    });
  const objects = new Set([...ends, ...roots, ...folders.split('\n'), ...changed].flatMap((object) => object || []));
  return git.bytes(['pack-objects', '--quiet', '--stdout', '--delta-base-offset'], { input: toLines([...objects]) });
}

/** The others are a side that does not exist, and a submodule's commit. */
function isStored(mode: string | undefined): boolean {
  return mode !== '000000' && mode !== '160000';
}

/** Stores the objects that git lacks. Many packs go through one process, as one pack: their offsets are relative. */
export async function unpack(git: Git, packs: AsyncIterable<Buffer>): Promise<void> {
  const algorithm = await askLately(git, ['rev-parse', '--show-object-format']);
  const checksumBytes = createHash(algorithm).digest().length;
  let waiting: Buffer[] = [];
  let bytes = 0;

  async function flush(): Promise<void> {
    const [first] = waiting;
    if (!first) return;
    const header = Buffer.from(first.subarray(0, HEADER_BYTES));
    header.writeUInt32BE(
      waiting.reduce((count, one) => count + one.readUInt32BE(COUNT_AT), 0),
      COUNT_AT,
    );
    const body = Buffer.concat([header, ...waiting.map((one) => one.subarray(HEADER_BYTES, -checksumBytes))]);
    [waiting, bytes] = [[], 0];
    await git.bytes(['unpack-objects', '-q'], {
      input: Buffer.concat([body, createHash(algorithm).update(body).digest()]),
    });
  }

  for await (const one of packs) {
    waiting.push(one);
    bytes += one.length;
    if (bytes >= BYTES_AT_ONCE) await flush();
  }
  await flush();
}
