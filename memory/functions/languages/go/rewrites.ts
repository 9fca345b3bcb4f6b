import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { ancestorOf, childrenIn, inField, keeping, plainAssignment, restated } from '../restate.ts';
import type { LanguageRules } from '../rules.ts';

const FUNCTIONS = new Set(['function_declaration', 'method_declaration', 'func_literal']);
const MAKES_AN_ERROR = /^(New|Errorf?|Wrapf?|Join)$|Err(or)?$/;

export const rewrites: LanguageRules['rewrites'] = {
  parameter_declaration: keeping('name'),
  variadic_parameter_declaration: keeping('name'),
  function_type: keeping(),
  struct_type: keeping(),
  interface_type: keeping(),
  var_spec: asShortDeclaration,
  const_spec: asShortDeclaration,
  assignment_statement: plainAssignment,
  if_statement: withoutInitialiser,
  keyed_element: withFieldAsName,
  return_statement: (node) => (returnsAnError(node) ? restated(node, 'throw_statement', node.children) : node),
  call_expression: (node) => (isPanic(node) ? restated(node, 'throw_statement', node.children.slice(1)) : node),
};

/** The receiver and the named results are variables like the parameters. */
export function plainFunction(node: SyntaxNode): SyntaxNode {
  const lists = node.children.filter((child) => child.type === 'parameter_list');
  return { ...node, children: [...lists.map((list) => inField('parameters', list)), ...childrenIn(node, 'body')] };
}

/** `var a T = b` as `a := b`. */
function asShortDeclaration(node: SyntaxNode): SyntaxNode {
  const names = childrenIn(node, 'name').map((name) => inField('left', name));
  const values = childrenIn(node, 'value').map((value) => inField('right', value));
  return restated(node, 'short_var_declaration', [...names, ...values]);
}

/** `if err := f(); err != nil {}` as two statements, so that the call counts in full and the check as an aside. */
function withoutInitialiser(node: SyntaxNode): SyntaxNode {
  const [first, ...rest] = node.children;
  if (first?.field !== 'initializer') return node;
  return restated(node, 'statement_list', [first, { ...node, children: rest }]);
}

/** In `Order{total: total}` the key is a field, whatever the variable comes to be called. */
function withFieldAsName(node: SyntaxNode): SyntaxNode {
  const key = childIn(node, 'key')?.children[0];
  const isMap = childIn(node.parent?.parent, 'type')?.type === 'map_type';
  if (key?.type !== 'identifier' || isMap) return node;
  return { ...node, text: key.text, children: childrenIn(node, 'value') };
}

function isPanic(call: SyntaxNode): boolean {
  return childIn(call, 'function')?.text === 'panic';
}

/** An early return of an error is Go's `throw`. The types tell, since a copy may call `err` anything. */
function returnsAnError(statement: SyntaxNode): boolean {
  const branch = statement.parent?.parent?.parent;
  if (branch?.type !== 'if_statement') return false;
  const result = childIn(ancestorOf(branch, FUNCTIONS), 'result');
  if ((childIn(result?.children.at(-1), 'type') ?? result)?.text !== 'error') return false;

  const error = statement.children[0]?.children.at(-1);
  if (error?.type !== 'call_expression') return error?.type !== 'nil';
  const callee = childIn(error, 'function');
  const checked = childIn(childIn(branch, 'condition'), 'left');
  const followsNilCheck = childIn(childIn(branch, 'condition'), 'right')?.type === 'nil';
  const wrapsChecked = childIn(error, 'arguments')?.children.some(({ text }) => text && text === checked?.text);
  return MAKES_AN_ERROR.test((childIn(callee, 'field') ?? callee)?.text ?? '') || (followsNilCheck && !!wrapsChecked);
}
