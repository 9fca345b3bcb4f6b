// Each replay needs a change of its own, or git would have nothing to store. They are made with no process.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

/** As a pack numbers them. */
const TYPES = { commit: 1, tree: 2, blob: 3 };

interface GitObject {
  id: string;
  type: keyof typeof TYPES;
  /** One character for each byte. */
  content: string;
}

export interface Variant {
  /** In base64. */
  pack: string;
  /** The hash of each new object, by that of the recorded one. */
  ids: Map<string, string>;
}

/** Gives a function that makes `commit` again, with a mark at the end of its message and of each file that it changes. */
export function variantsOf(repo: string, commit: string): (mark: string) => Variant {
  const git = (...args: string[]) => execFileSync('git', ['-C', repo, ...args], { encoding: 'latin1' });
  const listed = git('rev-list', '--objects', '--no-object-names', `${commit}^!`).trim().split('\n');
  // Reversed, so that each comes after those that it names.
  const objects = listed.reverse().map((id): GitObject => {
    const type = git('cat-file', '-t', id).trim() as GitObject['type'];
    return { id, type, content: git('cat-file', type, id) };
  });
  const algorithm = git('rev-parse', '--show-object-format').trim();

  return (mark) => {
    const ids = new Map<string, string>();
    const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1');
    header.writeUInt32BE(objects.length, 8);
    const entries = objects.flatMap(({ id, type, content }) => {
      const spelt = (hash: string) => (type === 'tree' ? Buffer.from(hash, 'hex').toString('latin1') : hash);
      let text = type === 'tree' ? content : `${content}\n${mark}\n`;
      for (const [old, next] of type === 'blob' ? [] : ids) text = text.replaceAll(spelt(old), () => spelt(next));
      const bytes = Buffer.from(text, 'latin1');
      ids.set(id, createHash(algorithm).update(`${type} ${bytes.length}\0`).update(bytes).digest('hex'));
      return [entryHeader(TYPES[type], bytes.length), deflateSync(bytes, { level: 1 })];
    });
    const body = Buffer.concat([header, ...entries]);
    return { ids, pack: Buffer.concat([body, createHash(algorithm).update(body).digest()]).toString('base64') };
  };
}

/** The type and four bits of the size, then seven bits to a byte. A byte's top bit says that another follows. */
function entryHeader(type: number, size: number): Buffer {
  const bytes = [(type << 4) | (size & 15)];
  for (let rest = size >> 4; rest > 0; rest >>= 7) bytes.push(rest & 127);
  return Buffer.from(bytes.map((byte, i) => (i < bytes.length - 1 ? byte | 128 : byte)));
}
