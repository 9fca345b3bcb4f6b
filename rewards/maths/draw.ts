import { createHash } from 'node:crypto';

/** A number from 0 up to 1 that depends on nothing but the text. */
export function drawFrom(text: string): number {
  return createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;
}

/** One of a seed's draws, by name, so that no order of events changes them. */
export function draw(seed: number, ...names: (string | number)[]): number {
  return drawFrom(JSON.stringify([seed, names]));
}

/** A stream of such numbers, for work that needs millions: a counter, scrambled by multiplications and shifts. */
export function generator(seed: number, ...names: (string | number)[]): () => number {
  let counter = draw(seed, ...names) * 2 ** 32;
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    const once = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32;
  };
}
