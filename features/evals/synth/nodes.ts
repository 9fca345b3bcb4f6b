import type { Node } from 'web-tree-sitter';
import type { Span } from '../../../workspace/splice.ts';

/** The nodes whose children are statements. */
export const BLOCKS = ['block', 'statement_block', 'statement_list', 'switch_case', 'switch_default'];

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

/** In the order of their starts, with `node` itself. */
export function nodesIn(node: Node, types: string[]): Node[] {
  return node.descendantsOfType(types).filter((found) => found.isNamed);
}

export function childrenOf(node: Node): Node[] {
  return node.namedChildren.filter(({ type }) => type !== 'comment');
}

/** Without the docstring or `'use strict'`, which have to stay first. Go's statements are one level further down. */
export function statementsOf(block: Node): Node[] {
  const label = block.childForFieldName('value');
  const all = childrenOf(block).filter(
    (node) => node.id !== label?.id && !/^(statement_list|case_clause)$/.test(node.type),
  );
  const isText = all[0]?.type === 'expression_statement' && /string$/.test(all[0].firstChild?.type ?? '');
  return isText ? all.slice(1) : all;
}
