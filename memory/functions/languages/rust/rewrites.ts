import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { childrenIn, inField, keeping, leaf, restated, returning } from '../restate.ts';
import type { LanguageRules } from '../rules.ts';
import { macroAsCall, tokensAsExpressions } from './macros.ts';

/** They are in most functions, so they are syntax more than they are calls. */
const WRAPPING_VARIANTS = /^(Ok|Err|Some)$/;

export const rewrites: LanguageRules['rewrites'] = {
  parameter: keeping('pattern'),
  let_declaration: (node) => restated(node, 'let_statement', childrenIn(node, 'pattern', 'value', 'alternative')),
  const_item: asLet,
  static_item: asLet,
  function_item: asLet,
  identifier: withoutFalseBinding,
  type_identifier: (node) => (node.text === 'Self' ? leaf(node, 'self', node.text) : node),
  shorthand_field_initializer: (node) => longhand(node, 'field_initializer', 'value'),
  field_pattern: (node) => (childIn(node, 'pattern') ? node : longhand(node, 'field_pattern', 'pattern')),
  return_expression: (node) =>
    restated(node, isErr(node.children[0]) ? 'throw_statement' : 'return_statement', node.children),
  call_expression: withVariantAsKind,
  tuple_struct_pattern: (node) =>
    WRAPPING_VARIANTS.test(childIn(node, 'type')?.text ?? '') ? withVariantAsLeaf(node) : node,
  macro_invocation: macroAsCall,
  token_tree: tokensAsExpressions,
};

/** Without its result type, and with `return` before the value that it ends in. */
export function plainFunction(node: SyntaxNode): SyntaxNode {
  const body = childIn(node, 'body');
  if (!body) return node;
  const statements = body.type === 'block' ? body.children : [body];
  const last = statements.at(-1);
  const hasResult = node.type === 'closure_expression' || childIn(node, 'return_type') !== undefined;
  const explicit = last && hasResult && isValue(last) ? statements.with(-1, returning(valueIn(last))) : statements;
  return { ...node, children: [...childrenIn(node, 'parameters'), restated(body, 'function_body', explicit)] };
}

/** The grammar calls a closing `if` or `match` a statement, though it has no semicolon. */
function isValue(last: SyntaxNode): boolean {
  if (last.type === 'expression_statement') return last.children[0]?.end === last.end;
  if (last.type === 'macro_invocation') return macroAsCall(last).type !== 'throw_statement';
  return !/^(let_declaration|return_expression|empty_statement)$|_item$/.test(last.type);
}

function valueIn(last: SyntaxNode): SyntaxNode {
  return (last.type === 'expression_statement' && last.children[0]) || last;
}

/** `const A: T = b` as `let A = b`, and `fn f() {}` as `let f = || {}`. */
function asLet(node: SyntaxNode): SyntaxNode {
  const name = childrenIn(node, 'name').map((child) => inField('pattern', child));
  const closure = { ...node, type: 'closure_expression', field: 'value' };
  const value = node.type === 'function_item' ? [closure] : childrenIn(node, 'value');
  return restated(node, 'let_statement', [...name, ...value]);
}

/** Only the capital tells that the pattern `None` or `LIMIT` declares no variable. */
function withoutFalseBinding(node: SyntaxNode): SyntaxNode {
  if (node.text === 'Self') return leaf(node, 'self', node.text);
  // The module in `ptr::read(ptr)` is not the variable.
  if (node.field === 'path') return leaf(node, 'identifier', `${node.text}::`);
  if (node.text === 'None') return leaf(node, 'None', '');
  const isPattern = /_pattern$|^let_condition$/.test(node.parent?.type ?? '') && node.field !== 'condition';
  return isPattern && /^[A-Z]/.test(node.text) ? leaf(node, 'scoped_identifier', node.text) : node;
}

/** `Order { id }` as `Order { id: id }`, which is what it becomes when the variable is renamed. */
function longhand(node: SyntaxNode, type: string, field: string): SyntaxNode {
  const name = node.children.at(-1);
  if (!name) return node;
  return { ...node, type, text: name.text, children: [{ ...name, type: 'identifier', field }] };
}

function isErr(value: SyntaxNode | undefined): boolean {
  return childIn(value, 'function')?.text === 'Err';
}

function withVariantAsKind(call: SyntaxNode): SyntaxNode {
  const callee = childIn(call, 'function')?.text ?? '';
  return WRAPPING_VARIANTS.test(callee) ? restated(call, callee, childrenIn(call, 'arguments')) : call;
}

function withVariantAsLeaf(pattern: SyntaxNode): SyntaxNode {
  const children = pattern.children.map((child) => (child.field === 'type' ? leaf(child, child.text, '') : child));
  return { ...pattern, children };
}
