// Code as it is compared between the two sides of an edit.
import { groupBy } from '../../config/group-by.ts';
import { onceEach } from '../../config/once-each.ts';
import type { Edit, Source } from './edits.ts';
import type { Stretch } from './matcher/messages.ts';

const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\p{L}\p{N}_$]+|[^\s,;()]/gu;
const NAME = /^[\p{L}_$]/u;

/** Without what a formatter changes: spaces, commas, semicolons, round brackets and the kind of quotes. */
export function tokensOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) => token.replaceAll("'", '"'));
}

const linesOf = onceEach(({ text }: Source) => text.split('\n'));

export function tokensOfLines(source: Source, { startLine, endLine }: Stretch): string[] {
  return linesOf(source)
    .slice(Math.max(startLine - 1, 0), endLine)
    .flatMap(tokensOf);
}

const renamesOf = onceEach(findRenames);

/** With the new name for each that the edit renames. */
export const renamed = (tokens: string[], edit: Edit) => tokens.map((token) => renamesOf(edit).get(token) ?? token);

/** A name is renamed if it leaves the file, and a name that is new to it stands in all its places, between the same tokens. */
function findRenames({ before, after }: Edit): Map<string, string> {
  const [old, now] = [tokensOf(before?.text ?? ''), tokensOf(after?.text ?? '')];
  const placesOfNamesOnlyIn = (tokens: string[], other: Set<string>) => {
    const isOwn = (token = '') => NAME.test(token) && !other.has(token);
    const places = new Map<string, string>();
    for (const [i, token] of tokens.entries()) {
      if (!isOwn(token)) continue;
      const neighbours = [tokens[i - 1], tokens[i + 1]].map((next) => (isOwn(next) ? '' : next));
      places.set(token, `${places.get(token) ?? ''}${neighbours.join(' ')}\n`);
    }
    // A name in one place only is something else that is used there, not a name that is declared and used.
    return [...places].filter(([, where]) => where.indexOf('\n') < where.length - 1);
  };
  const arrived = groupBy(placesOfNamesOnlyIn(now, new Set(old)), ([, where]) => where);
  const renames = new Map<string, string>();
  for (const [name, where] of placesOfNamesOnlyIn(old, new Set(now))) {
    const successor = arrived.get(where)?.shift();
    if (successor) renames.set(name, successor[0]);
  }
  return renames;
}
