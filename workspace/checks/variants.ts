// Copies of tests with other values in them. Most fail on any code, and how they fail shows what the code does.
import type { Node } from 'web-tree-sitter';
import { languageOf, withSyntaxTree } from '../syntax.ts';
import { LITERALS, literalOf } from './lost-tests/scan.ts';

/** In the name of each variant. */
export const VARIANT = 'Variant';

const MOST_VARIANTS = 24;
/** A table tries many values in one go, and is slow to fail. */
const VALUES_A_TEST = 250;
const DECLARATIONS = ['function_definition', 'function_declaration', 'call_expression'];

type Random = () => number;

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
        return spliced(source, whole, [{ from: titleEnd, to: titleEnd, text: suffix }, ...changesTo(values, random)]);
      });
      const indent = source.slice(source.lastIndexOf('\n', whole.startIndex) + 1, whole.startIndex);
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

interface Splice {
  from: number;
  to: number;
  text: string;
}

function spliced(source: string, { startIndex, endIndex }: Node, splices: Splice[]): string {
  let [text, done] = ['', startIndex];
  for (const splice of splices.toSorted((a, b) => a.from - b.from)) {
    text += source.slice(done, splice.from) + splice.text;
    done = splice.to;
  }
  return text + source.slice(done, endIndex);
}

/** One character of each of a few values changes. So a value keeps its form, and a count its rough size. */
function changesTo(values: Node[], random: Random): Splice[] {
  const pick = <T>(among: ArrayLike<T>) => among[Math.floor(random() * among.length)];
  const hasDigits = ({ text }: Node) => /\d/.test(text);
  const surely = pick(values.some(hasDigits) && random() < 0.8 ? values.filter(hasDigits) : values);
  return values.flatMap((value): Splice | [] => {
    if (value !== surely && random() > (hasDigits(value) ? 0.4 : 0.1)) return [];
    const { text, startIndex } = value;
    const isText = /["'`]$/.test(text);
    // An escape, a placeholder or a base's prefix would not survive the change.
    if (isText ? /[\\%$]/.test(text) : !/^[\d_.]+$/.test(text)) return [];
    const start = isText ? text.search(/["'`]/) : 0;
    const place = pick([...text.slice(start).matchAll(hasDigits(value) ? /\d/g : /[a-z]/gi)]);
    if (!place) return [];
    const from = startIndex + start + place.index;
    const digits = !isText && place.index === 0 && text.length > 1 ? '123456789' : '0123456789';
    return { from, to: from + 1, text: pick(hasDigits(value) ? digits : 'abcxyzABZ') ?? '' };
  });
}
