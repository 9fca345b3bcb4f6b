import { addedLines } from '../../../rewards/datasets/scored/request.ts';
import type { ChangedText } from '../../../workspace/checks/change.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { outlineOf } from './outline.ts';

const SHORTEST_STRING = 4;
/** A shorter piece is in many a text by chance. */
const SHORTEST_PIECE = 6;
const PLACEHOLDER = /\$?\{[^{}]*\}|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]/;
const WILDCARD = /(?:\.|\\[dsw])[*+]\??/;
/** What stands before a test's title, or a docstring. */
const BEFORE_TITLE = /(\b(it|test|describe|suite|Run)(\.\w+)?\(\s*['"`]|^\s*("""|'''))$/;

/**
 * The texts that a change's tests newly expect and its code newly makes, as the tests write them. A test seldom holds
 * the code's very string: it has a part of it, a pattern, or a template with its values filled in.
 */
export async function expectedTexts({ code, tests }: { code: ChangedText[]; tests: ChangedText[] }): Promise<string[]> {
  const made = (await Promise.all(code.map(newStringsIn))).flat();
  const pieces = made.flatMap((text) => text.split(PLACEHOLDER)).map(plain);
  const isMade = (text: string) =>
    made.includes(text) ||
    text.split(WILDCARD).some((part) => pieces.some((piece) => isEitherWithin(piece, plain(part))));

  const expected = await Promise.all(
    tests.map(async (file) => {
      if (languageOf(file.path)) return (await newStringsIn(file)).filter(isMade);
      // A snapshot, or a test in a language that has no grammar here.
      const written = addedLines(file).join('\n');
      return made.filter((text) => text.length >= SHORTEST_PIECE && written.includes(text));
    }),
  );
  return [...new Set(expected.flat())];
}

/** Those that the file has more often than it had, since a message may move to another case. */
async function newStringsIn(file: ChangedText): Promise<string[]> {
  const { path, before = '', after = '' } = file;
  const [old, current] = [await outlineOf(path, file.before), await outlineOf(path, file.after)];
  const added = addedLines(file);
  const isWritten = (text: string) =>
    added.some((line) => line.includes(text) && !BEFORE_TITLE.test(line.slice(0, line.indexOf(text))));
  const isNew = (text: string) => !old.strings.has(text) || after.split(text).length > before.split(text).length;
  return [...current.strings].filter(
    (text) => text.length >= SHORTEST_STRING && !/^\.\.?\/|\n/.test(text) && isWritten(text) && isNew(text),
  );
}

/** Without a pattern's anchors and escapes. */
function plain(text: string): string {
  return text.replace(/^\^|\$$|\\/g, '').trim();
}

function isEitherWithin(one: string, other: string): boolean {
  return Math.min(one.length, other.length) >= SHORTEST_PIECE && (one.includes(other) || other.includes(one));
}
