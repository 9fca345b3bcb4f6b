import type { LanguageRules } from './languages/rules.ts';
import type { SyntaxNode } from './syntax-tree.ts';

const COMPOUNDABLE = /^([-+*/%&|^]|\*\*|\/\/|<<|>>>?|&&|\|\||\?\?)$/;
/** A longer target is not one that people write twice. */
const DEEPEST_TARGET = 6;

/** `t = t + x` as `t += x`. Any other assignment comes back as it is. */
export function asCompoundAssignment(assignment: SyntaxNode, { roles }: LanguageRules): SyntaxNode {
  const [left, right] = assignment.children;
  // Rust's `let n = n + 1` makes a new variable.
  if (left?.field !== 'left' || !right) return assignment;
  const value = unwrapped(right, roles);
  const [operand, amount] = value.children;
  if (!operand || !amount || roles.get(value.type) !== 'operation' || !COMPOUNDABLE.test(value.text)) return assignment;
  if (!isSame(unwrapped(left, roles), unwrapped(operand, roles), DEEPEST_TARGET)) return assignment;
  return { ...assignment, type: value.type, text: `${value.text}=`, children: [left, amount] };
}

function unwrapped(node: SyntaxNode, roles: LanguageRules['roles']): SyntaxNode {
  let inner = node;
  while (inner.children[0] && inner.children.length === 1 && roles.get(inner.type) === 'wrapper') {
    inner = inner.children[0];
  }
  return inner;
}

function isSame(first: SyntaxNode, second: SyntaxNode | undefined, depth: number): boolean {
  if (depth === 0 || first.type !== second?.type || first.text !== second.text) return false;
  if (first.children.length !== second.children.length) return false;
  return first.children.every((child, index) => isSame(child, second.children[index], depth - 1));
}
