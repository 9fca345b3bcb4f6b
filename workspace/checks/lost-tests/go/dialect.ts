import type { Node } from 'web-tree-sitter';
import type { Definitions } from '../body.ts';
import { childrenOf, isConstant } from '../live-code.ts';
import type { Dialect } from '../scan.ts';

const FAILS = /^(t|tt|tb|b|f)\.(Error|Fatal|Fail)(f|Now)?$|^panic$/;
const LIBRARY = /^(assert|require)\./;
const FRAMEWORK = /^(t|tt|tb|b|f|assert|require)\.|^fmt\.Print/;

export function goDialect(definitions: Definitions): Dialect {
  return {
    calledName(node) {
      const callee = calleeOf(node);
      return FRAMEWORK.test(callee) ? undefined : /\w+$/.exec(callee)?.[0];
    },

    assertionKind(node) {
      const callee = calleeOf(node);
      if (callee === '') return undefined;
      if (FAILS.test(callee)) return 'failure';
      const [first, ...operands] = childrenOf(node.childForFieldName('arguments'));
      const getsTest = first?.text === 't';
      if (LIBRARY.test(callee)) return getsTest && holdsAlways(operands) ? 'constant' : 'real';
      // A helper from another file that is handed the test can fail it.
      return getsTest && !definitions.has(callee) ? 'real' : undefined;
    },

    isSkip: (statement) => /^\w+\.Skip(f|Now)?\(/.test(statement.text),
  };
}

/** Empty for a node that is no call. */
export function calleeOf(node: Node): string {
  const callee = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  return callee && callee.type !== 'func_literal' ? callee.text : '';
}

function holdsAlways(operands: Node[]): boolean {
  return operands.length > 0 && (operands.every(isConstant) || operands[0]?.text === operands[1]?.text);
}
