import type { Node } from 'web-tree-sitter';
import { childrenOf, loopedOver } from './live-code.ts';
import { type Surroundings, surroundingsOf, UNCONDITIONAL } from './surroundings.ts';

export interface Vocabulary {
  calls: Set<string>;
  literals: Set<string>;
}

/** What reading a body needs to know of a language and its test frameworks. */
export interface Dialect {
  /** The name that a call calls, unless that is a part of the framework, or prints. */
  calledName(node: Node): string | undefined;
  /** A `constant` assertion comes out the same whatever the code does. A `failure` fails wherever it is reached. */
  assertionKind(node: Node): 'real' | 'constant' | 'failure' | undefined;
  isSkip(statement: Node): boolean;
}

const LITERAL = /^(string|template_string|number|integer|float|regex|(?!func|composite|class)\w+_literal)$/;
const ROWS = /^(array|list|tuple|dictionary|object|template_string|composite_literal|array_expression)$/;

export interface Scan extends Vocabulary {
  tokens: string[];
  names: Set<string>;
  asserts: boolean;
  /** It has an assertion that no condition can pass by. */
  assertsSurely: boolean;
  /** It has an assertion whose failure is caught and dropped. */
  swallows: boolean;
  /** Some of it follows a condition on which it returns in silence. */
  mayBail: boolean;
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
    assertsSurely: false,
    swallows: false,
    mayBail: false,
    tables: [],
    hasRows: false,
  };
  // A test that is handed a function by name calls it.
  if (root.type === 'identifier') found.calls.add(root.text);
  const pending = [{ node: root, surroundings: UNCONDITIONAL }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, surroundings } = next;
    const called = dialect.calledName(node);
    if (called) found.calls.add(called);
    if (node.type === 'identifier') found.names.add(node.text);
    const table = loopedOver(node);
    if (table) found.tables.push(table);
    found.hasRows ||= ROWS.test(node.type);
    const kind = found.assertsSurely ? undefined : dialect.assertionKind(node);
    const force = forceOf(kind, surroundings);
    found.swallows ||= kind === 'real' && surroundings.isSwallowed;
    found.asserts ||= force !== undefined;
    found.assertsSurely ||= force === 'sure';
    found.mayBail ||= surroundings.afterBail;

    const value = literalOf(node);
    if (value) {
      found.literals.add(value);
      found.tokens.push(value);
      continue;
    }
    if (node.childCount === 0) found.tokens.push(node.text);
    for (const child of surroundingsOf(node, surroundings).reverse()) pending.push(child);
  }
  return found;
}

function forceOf(
  kind: ReturnType<Dialect['assertionKind']>,
  surroundings: Surroundings,
): 'sure' | 'conditional' | undefined {
  // In a branch, `assert False` is a way to fail.
  if (!kind || surroundings.isSwallowed || (kind === 'constant' && !surroundings.inBranch)) return undefined;
  const { underIf, afterBail } = surroundings;
  // A bare failure needs one condition, which is the thing that it checks.
  const isConditional = kind === 'real' ? underIf || afterBail : underIf && afterBail;
  return isConditional ? 'conditional' : 'sure';
}

/** The kinds of node for a text or a number. */
export const LITERALS = ['string', 'template_string', 'number', 'integer', 'float'].concat(
  ['interpreted_string', 'raw_string', 'int', 'float'].map((name) => `${name}_literal`),
);

/** A literal's text, whatever its quotes. */
export function literalOf(node: Node): string | undefined {
  const isFixed = () => !childrenOf(node).some(({ type }) => /substitution|interpolation/.test(type));
  return LITERAL.test(node.type) && isFixed() ? node.text.replace(/["'`]/g, '"') : undefined;
}
