import { createHash } from 'node:crypto';

/** A number from 0 up to 1 that depends on nothing but its arguments, so no order of events changes a seed's draws. */
export function draw(seed: number, ...names: (string | number)[]): number {
  return (
    createHash('sha256')
      .update(JSON.stringify([seed, names]))
      .digest()
      .readUInt32BE() /
    2 ** 32
  );
}
