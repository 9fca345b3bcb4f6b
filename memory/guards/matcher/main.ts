// The process in which ast-grep runs. `matcher.ts` starts it, and says why.

import type { SgNode } from '@ast-grep/napi';
import { messageOf } from '../../../config/problem.ts';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';
import { findAll, parse } from './ast-grep.ts';
import { check } from './check.ts';
import type { Questions, Span } from './messages.ts';

const MOST_MATCHES = 20_000;
const OUTLINE = { nodes: 60, leafCharacters: 30 };

const questions: Questions = {
  check,

  match({ language, source, guards }) {
    const root = parse(language, source);
    return guards.map((guard) => {
      const isOwn = language === guard.language;
      try {
        const nodes = isOwn || holdsIn(language, guard) ? findAll(root, guard) : [];
        return nodes.length > MOST_MATCHES ? { error: `It matches over ${MOST_MATCHES} places.` } : nodes.map(spanOf);
      } catch (error) {
        return { error: messageOf(error) };
      }
    });
  },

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

const validity = new Map<string, boolean>();

function holdsIn(language: Language, guard: GuardRule): boolean {
  const key = JSON.stringify([language, guard]);
  const isValid = validity.get(key) ?? 'guard' in check({ language, guard });
  validity.set(key, isValid);
  return isValid;
}

function spanOf(node: SgNode): Span {
  const { start, end } = node.range();
  const endsWithItsLine = end.column === 0 && end.line > start.line;
  return {
    start: start.index,
    end: end.index,
    startLine: start.line + 1,
    endLine: end.line + (endsWithItsLine ? 0 : 1),
  };
}

process.on('message', ({ name, question }: { name: keyof Questions; question: never }) => {
  try {
    process.send?.({ answer: questions[name](question) });
  } catch (error) {
    process.send?.({ failure: messageOf(error) });
  }
});
