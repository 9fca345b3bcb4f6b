// Objects on their way from one repository to another, as a pack in base64.

import type { Git } from './git.ts';
import { toLines } from './quoting.ts';

/** All that `wanted` reaches, and `known` does not. */
export async function objectsBeyond(git: Git, wanted: string, known: string): Promise<string> {
  const input = toLines([wanted, '--not', known]);
  return (await git.bytes(['pack-objects', '--quiet', '--revs', '--stdout'], { input })).toString('base64');
}

export async function addObjects(git: Git, objects: string): Promise<void> {
  await git.bytes(['unpack-objects', '-q'], { input: Buffer.from(objects, 'base64') });
}
