import { type Language, withSyntaxTree } from '../../workspace/syntax.ts';
import type { LanguageRules } from './languages/rules.ts';
import { readSyntaxTree, type SyntaxTree } from './syntax-tree.ts';

/** Ends where a top-level declaration is likely to start: at the margin, after a blank line or a closing bracket. */
const SECTION_BREAK = /\n(?:[})\]]+;?)?[ \t\r]*\n(?=[a-z@#]|\/[/*])/g;

export interface Reading extends SyntaxTree {
  hasErrors: boolean;
  /** The same source, parsed a declaration at a time. Only there when a syntax error may have swallowed some. */
  inSections?: SyntaxTree;
}

/** After what it cannot parse, a grammar may not find its feet again for the rest of the file. */
export async function readSource(language: Language, source: string, { roles }: LanguageRules): Promise<Reading> {
  const { whole, starts } = await withSyntaxTree(language, source, (parsed) => {
    const damaged = parsed.hasError ? parsed.children.filter((child) => child.hasError) : [];
    const isDamaged = (offset: number) =>
      parsed.isError || damaged.some(({ startIndex, endIndex }) => startIndex < offset && offset < endIndex);
    return {
      whole: { ...readSyntaxTree(parsed, source, roles), hasErrors: parsed.hasError },
      starts: parsed.hasError ? sectionStarts(source).filter(isDamaged) : [],
    };
  });
  if (starts.length === 0) return whole;

  const inSections: SyntaxTree = { root: { ...whole.root, children: [] }, comments: [] };
  for (const [index, start] of [0, ...starts].entries()) {
    const text = source.slice(start, starts[index]);
    append(inSections, await withSyntaxTree(language, text, (parsed) => readSyntaxTree(parsed, source, roles, start)));
  }
  return { ...whole, inSections };
}

function sectionStarts(source: string): number[] {
  return Array.from(source.matchAll(SECTION_BREAK), (match) => match.index + match[0].length);
}

function append({ root, comments }: SyntaxTree, section: SyntaxTree): void {
  for (const child of section.root.children) {
    child.parent = root;
    child.previous = root.children.at(-1);
    root.children.push(child);
  }
  for (const comment of section.comments) comments.push(comment);
}
