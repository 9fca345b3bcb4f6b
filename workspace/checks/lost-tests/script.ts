import type { Node } from 'web-tree-sitter';
import type { BodyReader } from './body.ts';
import { childrenOf } from './live-code.ts';
import type { Dialect } from './scan.ts';
import type { Declaration } from './test-case.ts';

/** A file that declares no tests, and asserts as it loads, is one test. */
export function scriptAsTest(root: Node, dialect: Dialect, readBody: BodyReader): Declaration[] {
  const expressions = childrenOf(root).flatMap((statement) =>
    statement.type === 'expression_statement' ? childrenOf(statement) : statement,
  );
  const asserts = expressions.some((expression) => dialect.assertionKind(expression) === 'real');
  const body = readBody(root, []);
  if (!body.asserts) return [];
  return [{ names: ['the script'], state: asserts ? 'live' : 'unsure', body, multiplies: true, isConditional: true }];
}
