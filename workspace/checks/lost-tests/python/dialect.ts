import type { Node } from 'web-tree-sitter';
import { childrenOf, isAlways, isConstant } from '../live-code.ts';
import type { Dialect } from '../scan.ts';

const UNITTEST_COMPARISON =
  /^assert(True|False|(Not)?(Almost)?Equals?|Is(Not)?(None)?|(Not)?In|(Greater|Less)(Equal)?)$/;
const NAMED_AS_ASSERTION = /^(assert|raises$|warns$|deprecated_call$|fail$)/;
const SKIP = /^(raise +(\w+\.)?SkipTest\b|(return +)?(pytest\.(skip|xfail)|skip|self\.skipTest)\()/;

export const pythonDialect: Dialect = {
  calledName(node) {
    const name = calleeOf(node);
    return name === 'print' || NAMED_AS_ASSERTION.test(name) ? undefined : name;
  },

  assertionKind(node) {
    if (node.type === 'raise_statement' || calleeOf(node) === 'fail') return 'failure';
    if (node.type === 'assert_statement') {
      const claim = childrenOf(node).slice(0, 1);
      // `assert (x, "why")` asks only whether the tuple is empty.
      return claim[0]?.type === 'tuple' ? 'constant' : kindOf(claim);
    }
    const name = calleeOf(node);
    if (UNITTEST_COMPARISON.test(name)) return kindOf(childrenOf(node.childForFieldName('arguments')));
    return NAMED_AS_ASSERTION.test(name) ? 'real' : undefined;
  },

  isSkip: (statement) => SKIP.test(statement.text),
};

/** The last name in what a call calls; empty for any other node. */
function calleeOf(node: Node): string {
  const callee = node.type === 'call' ? node.childForFieldName('function') : null;
  const name = callee?.type === 'attribute' ? callee.childForFieldName('attribute') : callee;
  return name?.type === 'identifier' ? name.text : '';
}

function kindOf(operands: Node[]): 'real' | 'constant' {
  return operands.every(holdsAlways) || areTheSame(operands) ? 'constant' : 'real';
}

function holdsAlways(expression: Node): boolean {
  const operator = (expression.childForFieldName('operator') ?? expression.childForFieldName('operators'))?.text;
  if (operator === 'or' && childrenOf(expression).some(isAlways)) return true;
  if ((operator === '==' || operator === 'is') && areTheSame(childrenOf(expression))) return true;
  return isConstant(expression);
}

function areTheSame([left, right]: Node[]): boolean {
  return left !== undefined && left.text === right?.text;
}
