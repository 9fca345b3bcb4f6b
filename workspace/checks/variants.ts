// Copies of tests with other values in them. Most fail on any code, and how they fail shows what the code does.
import type { Node } from 'web-tree-sitter';
import { insertion, lineBefore, type Splice, spliced } from '../splice.ts';
import { languageOf, withSyntaxTree } from '../syntax.ts';
import { LITERALS, literalOf } from './lost-tests/scan.ts';

/** In the name of each variant. */
export const VARIANT = 'Variant';

const MOST_VARIANTS = 24;
/** A table tries many values in one go, and is slow to fail. */
const VALUES_A_TEST = 250;
const DECLARATIONS = ['function_definition', 'function_declaration', 'call_expression'];

type Random = () => number;
type Choose = <T>(among: ArrayLike<T>) => T | undefined;

/** The file with variants in the place of the tests that have these titles, and the variants' names. */
export async function withVariants(file: string, source: string, titles: string[], random: Random) {
  const language = languageOf(file);
  if (!language) return { text: source, names: [] };
  return withSyntaxTree(language, source, (root) => {
    const parts: string[] = [];
    const names: string[] = [];
    let done = 0;
    for (const declaration of root.descendantsOfType(DECLARATIONS)) {
      const test = declaration && testAt(declaration, titles);
      if (!test || test.whole.startIndex < done) continue;
      const { whole, title, titleEnd } = test;
      const values = whole.descendantsOfType(LITERALS).flatMap((node) => {
        return node && literalOf(node) && !(node.startIndex < titleEnd && titleEnd < node.endIndex) ? node : [];
      });
      if (values.length === 0) continue;

      const count = Math.min(MOST_VARIANTS, Math.ceil(VALUES_A_TEST / values.length));
      const variants = Array.from({ length: count }, () => {
        const suffix = `${VARIANT}${names.length}x`;
        names.push(title + suffix);
        const splices = [insertion(titleEnd, suffix), ...changesTo(values, random)];
        return spliced(source.slice(0, whole.endIndex), splices).slice(whole.startIndex);
      });
      const indent = lineBefore(source, whole.startIndex);
      parts.push(source.slice(done, whole.startIndex), variants.join(`\n\n${indent.trim() ? '' : indent}`));
      done = whole.endIndex;
    }
    return { text: parts.join('') + source.slice(done), names };
  });
}

function testAt(node: Node, titles: string[]): { whole: Node; title: string; titleEnd: number } | undefined {
  const isCall = node.type === 'call_expression';
  const name = isCall ? node.childForFieldName('arguments')?.firstNamedChild : node.childForFieldName('name');
  const title = isCall ? name?.text.slice(1, -1) : name?.text;
  const isWrapped = node.parent?.type === (isCall ? 'expression_statement' : 'decorated_definition');
  if (!name || !title || !titles.includes(title) || (isCall && !(isWrapped && name.nextNamedSibling))) return undefined;
  return { whole: (isWrapped && node.parent) || node, title, titleEnd: name.endIndex - (isCall ? 1 : 0) };
}

/** A few values change a little, so that each keeps its form, and a count stays small. */
function changesTo(values: Node[], random: Random): Splice[] {
  const pick: Choose = (among) => among[Math.floor(random() * among.length)];
  const hasDigits = ({ text }: Node) => /\d/.test(text);
  const surely = pick(values.some(hasDigits) && random() < 0.8 ? values.filter(hasDigits) : values);
  return values.flatMap((value): Splice | [] => {
    if (value !== surely && random() > (hasDigits(value) ? 0.4 : 0.1)) return [];
    const text = /["'`]$/.test(value.text) ? otherText(value.text, pick) : otherNumber(value.text, pick);
    const grows = /^(array|list)$/.test(value.parent?.type ?? '') && random() < 0.3;
    return { start: value.startIndex, end: value.endIndex, text: grows ? `${value.text}, ${text}` : text };
  });
}

function otherNumber(text: string, pick: Choose): string {
  if (!/^\d[\d.]*$/.test(text)) return text;
  const number = Number(text);
  const multiple = number * (pick([2, 3, 5, number + 1]) ?? 1);
  if (Number.isInteger(number) && !text.includes('.') && multiple < 1000 && pick([true, false, false]))
    return `${multiple}`;
  // A leading zero would make it octal.
  return withOther(text, /\d/g, '0123456789', pick).replace(/^0+(?=\d)/, '');
}

function otherText(quoted: string, pick: Choose): string {
  // An escape or a placeholder would not survive the change.
  if (/[\\%$]/.test(quoted)) return quoted;
  const start = quoted.search(/["'`]/);
  const text = quoted.slice(start);
  const other =
    /\d/.test(text) && pick([true, true, true, false])
      ? withOther(text, /\d/g, '0123456789', pick)
      : withOther(text, /[a-z]/gi, 'abcxyzABZ', pick);
  return quoted.slice(0, start) + other;
}

/** One character is replaced, or now and then doubled. */
function withOther(text: string, kind: RegExp, others: string, pick: Choose): string {
  const { index, 0: old = '' } = pick([...text.matchAll(kind)]) ?? {};
  if (index === undefined) return text;
  const mayDouble = /\D/.test(old) && pick([true, false, false]);
  return text.slice(0, index) + (mayDouble ? old + old : pick(others)) + text.slice(index + 1);
}
