import { readFileSync } from 'node:fs';

export interface Told {
  /** Where the correction was made. */
  cited: string;
  text: string;
}

/** A correction, and a later request with the lines that it would add to a file. */
export interface Pair extends Told {
  request: string;
  file: string;
  lines: string;
}

const read = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8');
const withoutHeader = (text: string) => text.replace(/^(#.*\n)+/, '').trim();

function toTold(line: string): Told {
  const [cited = '', ...text] = line.split(' | ');
  return { cited, text: text.join(' | ') };
}

export function readPairs(name: 'pairs.txt' | 'tuning.txt'): Pair[] {
  return withoutHeader(read(name))
    .split('\n\n')
    .map((block) => {
      const [told = '', request = '', file = '', ...lines] = block.split('\n');
      return { ...toTold(told), request, file, lines: `${lines.join('\n')}\n` };
    });
}

export const readOthers = (): Told[] => withoutHeader(read('others.txt')).split('\n').map(toTold);

/** The files of the shop that the lessons are about. */
export function readProject(): Record<string, string> {
  const parts = read('project.txt').matchAll(/^== (.*)\n((?:(?!== ).*\n)*)/gm);
  return Object.fromEntries(Array.from(parts, ([, file, content]) => [file, content]));
}
