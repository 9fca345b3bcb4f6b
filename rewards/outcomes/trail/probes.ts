// Most commits to a file have nothing to do with the lines that it lacks. Probes tell so without reading where those came from.
import type { Line, Text } from '../lines/text.ts';

const TOKENS = 32;
const SEED = 0x811c9dc5;

/** A hash of a line's first tokens. */
export function probeOf({ key }: Line): number {
  return tokensOf(key).slice(0, TOKENS).reduce(hashOn, SEED);
}

/** For each text, the probe of any line that could lie within `lines`, however it is wrapped there. */
export function probesIn(lines: Line[]): (text: Text | undefined) => Set<number> {
  const known = new Map<Text | undefined, Set<number>>();
  return (text) => {
    const earlier = known.get(text);
    if (earlier) return earlier;
    const probes = new Set<number>();
    const tokens = lines.filter((line) => line.text === text).flatMap(({ key }) => tokensOf(key));
    for (const start of tokens.keys()) {
      let hash = SEED;
      for (const token of tokens.slice(start, start + TOKENS)) {
        hash = hashOn(hash, token);
        probes.add(hash);
      }
    }
    known.set(text, probes);
    return probes;
  };
}

const tokensOf = (key: string) => key.slice(0, -1).split(' ');

/** FNV-1a, cut to 24 bits to be short in JSON. */
function hashOn(hash: number, token: string): number {
  let next = hash;
  for (let i = 0; i < token.length; i++) next = Math.imul(next ^ token.charCodeAt(i), 0x01000193);
  return next >>> 8;
}
