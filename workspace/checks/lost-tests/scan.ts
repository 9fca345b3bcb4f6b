import type { Node } from 'web-tree-sitter';
import { childrenOf, liveChildren, loopedOver } from './live-code.ts';

export interface Vocabulary {
  calls: Set<string>;
  literals: Set<string>;
}

/** What reading a body needs to know of a language and its test frameworks. */
export interface Dialect {
  /** The name that a call calls, unless that is a part of the framework, or prints. */
  calledName(node: Node): string | undefined;
  /** `constant` is an assertion that holds whatever the code does. */
  assertionKind(node: Node): 'real' | 'constant' | undefined;
  isSkip(statement: Node): boolean;
}

const LITERAL = /^(string|template_string|number|integer|float|regex)$/;
const ROWS = /^(array|list|tuple|dictionary|object|template_string)$/;
const BRANCH = /^(if_statement|try_statement|switch_statement)$/;

export interface Scan extends Vocabulary {
  tokens: string[];
  names: Set<string>;
  asserts: boolean;
  /** What its loops run over. */
  tables: Node[];
  /** It spells out a collection. */
  hasRows: boolean;
}

/** Gathers what one piece of code holds. It keeps its own stack, as generated code can nest very deeply. */
export function scan(root: Node, dialect: Dialect): Scan {
  const found: Scan = {
    tokens: [],
    names: new Set(),
    calls: new Set(),
    literals: new Set(),
    asserts: false,
    tables: [],
    hasRows: false,
  };
  // A test that is handed a function by name calls it.
  if (root.type === 'identifier') found.calls.add(root.text);
  const pending = [{ node: root, inBranch: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, inBranch } = next;
    const called = dialect.calledName(node);
    if (called) found.calls.add(called);
    if (node.type === 'identifier') found.names.add(node.text);
    const table = loopedOver(node);
    if (table) found.tables.push(table);
    found.hasRows ||= ROWS.test(node.type);
    // In a branch, `assert False` is a way to fail.
    const assertion = found.asserts ? undefined : dialect.assertionKind(node);
    found.asserts ||= assertion === 'real' || (assertion === 'constant' && inBranch);

    if (isLiteral(node)) {
      const value = node.text.replace(/["'`]/g, '"');
      found.literals.add(value);
      found.tokens.push(value);
      continue;
    }
    const children = liveChildren(node);
    if (node.childCount === 0) found.tokens.push(node.text);
    for (const child of children.reverse()) pending.push({ node: child, inBranch: inBranch || BRANCH.test(node.type) });
  }
  return found;
}

function isLiteral(node: Node): boolean {
  return LITERAL.test(node.type) && !childrenOf(node).some(({ type }) => /substitution|interpolation/.test(type));
}
