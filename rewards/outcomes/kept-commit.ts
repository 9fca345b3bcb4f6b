import { isUtf8 } from 'node:buffer';
import { type Edit, editTree, entriesOf } from '../../workspace/git/edit-tree.ts';
import { keepCommit, treeOf } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { readBlobs, type TreeFile } from '../../workspace/git/trees.ts';
import type { Texts } from './history/texts.ts';
import { keptRows } from './lines/kept-text.ts';
import { toText } from './lines/text.ts';
import { currentPath, isKept, type Trail } from './trail/trail.ts';

interface Sources {
  repository: Repository;
  texts: Texts;
  /** The target's files, by path. */
  tip: Map<string, TreeFile>;
}

/** The run's change as people kept it, on the run's base. `earlier` is returned if it still holds that. */
export async function keptCommitOf(
  { runId, trail, earlier }: { runId: string; trail: Trail; earlier: string | null },
  sources: Sources,
): Promise<string | null> {
  if (!trail.landing || trail.revertedBy || trail.added.length === 0) return null;
  const { repository } = sources;
  const edits = await editsOf(trail, sources);
  if (!edits || edits.length === 0) return null;

  const tree = await editTree(repository.git, trail.commit, edits);
  if (tree === (await treeOf(repository.git, trail.base))) return null;
  const held = earlier && (await repository.git.probe(['rev-parse', `${earlier}^{tree}`, `${earlier}^`]));
  if (held === `${tree}\n${trail.base}`) return earlier;
  const message = `${trail.deliveries.at(-1)?.subject}\n\nAs people kept it.\n`;
  return keepCommit(repository, { name: `${runId}/kept`, tree, parent: trail.base, message });
}

/** Undefined when in doubt. */
async function editsOf(trail: Trail, { repository: { git }, texts, tip }: Sources): Promise<Edit[] | undefined> {
  const isUntouched = ({ path, after }: Trail['files'][number]) => tip.get(currentPath(trail, path))?.blob === after;
  if (trail.files.every(isUntouched)) return [];
  const { added, after } = await texts.compare(trail.files);
  const traced = new Map(added.map((line, index) => [line, trail.added[index]]));
  const edits: Edit[] = [];
  for (const file of trail.files) {
    const delivered = after.get(file.path);
    const own = added.filter((line) => line.text === delivered);
    if (!delivered || own.length === 0 || isUntouched(file)) continue;
    const homes = new Set(
      own
        .flatMap((line) => traced.get(line) ?? [])
        .filter(isKept)
        .map(({ path }) => path),
    );
    if (homes.size > 1) return undefined;
    const [home = currentPath(trail, file.path)] = homes;
    const version = tip.get(home);
    if (!version && !file.before) {
      edits.push({ path: file.path });
      continue;
    }

    const [now = toText(delivered, '')] = await texts.read(version ? [version] : []);
    const wasErased = (line: (typeof own)[number]) => traced.get(line)?.state === 'erased';
    const kept = keptRows({ delivered, own: new Set(own.map(({ row }) => row)), now, wasErased });
    if (!kept || (kept.isAltered && file.before && home !== currentPath(trail, file.path))) return undefined;
    if (!kept.isAltered) continue;

    const blobs = await readBlobs(git, [delivered.blob, now.blob]);
    if (![...blobs.values()].every((bytes) => isUtf8(bytes))) return undefined;
    const original = blobs.get(delivered.blob)?.toString() ?? '';
    const [lineEnd = '\n', ...others] = new Set(original.match(/\r\n|\r|\n/g));
    if (others.length > 0) return undefined;
    const input = (original.startsWith('\uFEFF') ? '\uFEFF' : '') + kept.rows.join(lineEnd).replace(/^\uFEFF/, '');
    const object = await git.text(['hash-object', '-w', '--stdin'], { input });
    const mode = (await entriesOf(git, trail.commit)).get(file.path)?.mode ?? '100644';
    edits.push({ path: file.path, entry: { mode, object } });
  }
  return edits;
}
