import type { Node } from 'web-tree-sitter';
import { childrenOf, isAlways, isNever } from '../live-code.ts';
import { pythonDialect } from './dialect.ts';

/** The last name of a mark or a decorator: `skip` in `pytest.mark.skip(reason="…")`. */
export function markName(mark: Node): string {
  const callee = mark.type === 'call' ? mark.childForFieldName('function') : mark;
  return callee?.text.split('.').at(-1) ?? '';
}

/** A condition that may be false, such as a platform, leaves the test live. */
export function isSkipMark(mark: Node): boolean {
  const name = markName(mark);
  const condition = conditionOf(mark);
  if (name === 'skipif' || name === 'skipIf') return isAlways(condition);
  if (name === 'skipUnless') return isNever(condition);
  if (name === 'xfail') return !condition || isAlways(condition);
  return name === 'skip' || name === 'expectedFailure';
}

/** Whether a statement of a module or a class turns off all the tests in it. */
export function skipsScope(statement: Node): boolean {
  if (statement.type !== 'expression_statement' && statement.type !== 'raise_statement') return false;
  const [assignment] = childrenOf(statement);
  const target = assignment?.childForFieldName('left')?.text;
  const value = assignment?.childForFieldName('right');
  if (target === '__test__') return isNever(value);
  if (target !== 'pytestmark' || !value) return pythonDialect.isSkip(statement);
  return (value.type === 'list' || value.type === 'tuple' ? childrenOf(value) : [value]).some(isSkipMark);
}

/** The cases that a mark runs its test with. */
export function tablesOf(mark: Node): Node[] {
  const name = markName(mark);
  const operands = childrenOf(mark.childForFieldName('arguments'));
  if (name === 'parametrize') return operands.slice(1, 2);
  return ['parameterized', 'expand', 'given', 'data'].includes(name) ? operands : [];
}

function conditionOf(mark: Node): Node | null | undefined {
  const operands = childrenOf(mark.childForFieldName('arguments'));
  const named = operands.find((operand) => operand.childForFieldName('name')?.text === 'condition');
  return named?.childForFieldName('value') ?? operands.find(({ type }) => type !== 'keyword_argument');
}
