// Files are cut by their layout. A parser would take longer for each task's one changed file than all the rest of its row.
import { presenceIn } from '../../../memory/search/keywords.ts';
import { termsOf } from '../../../memory/terms.ts';
import { estimateTokens } from '../../../rewards/datasets/tokens.ts';

/** A declaration, with the comments above it and the blank lines below. */
export interface Passage {
  path: string;
  text: string;
  first: number;
  last: number;
  name?: string;
  /** The class that it is indented under. */
  owner?: { name: string; line: number };
  tokens: number;
  /** The share of it that is code, and not comment. */
  density: number;
  /** How strongly it holds each of its terms. */
  presence: Map<string, number>;
  identifiers: Set<string>;
}

const MODIFIERS = String.raw`(?:(?:export|default|public|private|protected|static|async|abstract|final|pub(?:\(\w+\))?|get|set) +)*`;
const KEYWORD = String.raw`(?:def|class|function\*?|func(?: \([^)]*\))?|fn|interface|type|struct|enum|trait|impl|module)`;
const METHOD = String.raw`(?!(?:if|for|while|switch|catch|return|with)\b)(?:[\w<>[\]]+ )?\*?([\w$#]+)(?:<.*>)?\((?:.*\{)?$`;
const DECLARATION = new RegExp(String.raw`^(?: {0,4}|\t)${MODIFIERS}(?:${KEYWORD} +([\w$]+)|${METHOD})`);
const VARIABLE = /^(?:export +)?(?:(?:const|let|var) +)?(?:[\w$]+\.)*([\w$]+)(?::[^=]+)? *=[^=]/;
/** What else begins something of its own after a blank line: the margin, a decorator, a doc comment or a test. */
const OPENING = /^\S|^(?: {0,4}|\t)(?:@|\/\*\*|\/\/\/|#\[)|^\s*(?:it|test|describe)\b[\w.]*\(/;
const CLASS = /^\S.*\b(class|impl|struct|interface)\b|^(class|impl)\b/;
const COMMENT = /"""[\s\S]*?"""|\/\*[\s\S]*?\*\/|^[ \t]*(?:#|\/\/).*/gm;
const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]*/gu;
/** A passage ends at the next blank line once it has the first, and anywhere at the second. */
const LONG = { lines: 70, most: 120 };

export function identifiersIn(text: string): Set<string> {
  return new Set(text.match(IDENTIFIER));
}

/** What was worked out for a passage of the file's `earlier` version is used again. */
export function passagesOf(path: string, lines: string[], earlier: Passage[]): Passage[] {
  const known = new Map(earlier.map((passage) => [`${passage.owner?.name} ${passage.text}`, passage]));
  const starts = startsIn(lines);
  let owner: Passage['owner'];

  return starts.map((start, i) => {
    const own = lines.slice(start, starts[i + 1]);
    const text = own.join('\n');
    if (/^\S/.test(text)) owner = undefined;
    const declared = own.findIndex((line) => nameIn(line));
    const name = nameIn(own[declared] ?? '');
    const place = { first: start + 1, last: start + own.length, owner };
    const key = `${owner?.name} ${text}`;
    const facts = known.get(key) ?? { path, text, name, ...factsOf({ path, text, name, owner }) };
    known.delete(key);
    if (name && CLASS.test(own[declared] ?? '')) owner = { name, line: start + declared + 1 };
    return Object.assign(facts, place);
  });
}

function startsIn(lines: string[]): number[] {
  const starts = [0];
  for (const [at, line] of lines.entries()) {
    const length = at - (starts.at(-1) ?? 0);
    const isAfterBlank = at > 0 && line.trim() !== '' && lines[at - 1]?.trim() === '';
    const begins = isAfterBlank && (length >= LONG.lines || OPENING.test(line) || nameIn(line) !== undefined);
    if (begins || length >= LONG.most) starts.push(at);
  }
  return starts;
}

function nameIn(line: string): string | undefined {
  const [, byKeyword, method] = DECLARATION.exec(line.trimEnd()) ?? VARIABLE.exec(line) ?? [];
  return byKeyword ?? method;
}

function factsOf({ path, text, name = '', owner }: Pick<Passage, 'path' | 'text' | 'name' | 'owner'>) {
  const code = text.replace(COMMENT, '');
  const keywords = {
    name: termsOf(name).join(' '),
    body: termsOf(text).join(' '),
    summary: '',
    comment: '',
    calls: '',
  };
  return {
    tokens: estimateTokens(text) + 1,
    density: code.length / Math.max(text.length, 1),
    presence: presenceIn({ file: { path }, fn: { container: owner?.name } }, keywords),
    identifiers: identifiersIn(code),
  };
}
