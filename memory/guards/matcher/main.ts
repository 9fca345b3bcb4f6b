// The process in which ast-grep runs. `matcher.ts` starts it, and says why.

import type { SgNode } from '@ast-grep/napi';
import { messageOf } from '../../../config/problem.ts';
import type { Language } from '../../../workspace/syntax.ts';
import { parse, spanOf } from './ast-grep.ts';
import { check } from './check.ts';
import { match } from './match.ts';
import type { Questions } from './messages.ts';

const OUTLINE = { nodes: 60, leafCharacters: 30 };

const questions: Questions = {
  check,
  match,

  outline({ language, source, lines }) {
    const rows: string[] = [];
    const visit = (node: SgNode, depth: number, field?: string) => {
      const { startLine, endLine } = spanOf(node);
      if (rows.length >= OUTLINE.nodes || !lines.some((line) => line >= startLine && line <= endLine)) return;
      const children = node.namedChildren();
      const text =
        children.length === 0 && startLine === endLine
          ? ` ${JSON.stringify(node.text().slice(0, OUTLINE.leafCharacters))}`
          : '';
      rows.push(`${'  '.repeat(depth)}${field ? `${field}: ` : ''}${node.kind()}${text}`);
      for (const child of children) visit(child, depth + 1, fieldOf(child, node));
    };
    for (const top of parse(language, source).namedChildren()) visit(top, 0);
    return rows;
  },
};

/** The library cannot list a node's fields, so the ones that rules commonly need are tried. */
const FIELDS = `name function arguments object property attribute field operand left right value key body condition
  consequence alternative parameters type return_type constructor source macro declarator argument`.split(/\s+/);

function fieldOf(child: SgNode, parent: SgNode): string | undefined {
  return FIELDS.find((name) => parent.field(name)?.id() === child.id());
}

try {
  for (const language of process.argv.slice(2)) parse(language as Language, '');
} catch {
  // The first question meets the same error, and reports it.
}

process.on('message', ({ name, question }: { name: keyof Questions; question: never }) => {
  try {
    process.send?.({ answer: questions[name](question) });
  } catch (error) {
    process.send?.({ failure: messageOf(error) });
  }
});
