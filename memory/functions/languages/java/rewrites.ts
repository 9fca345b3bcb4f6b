import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { childrenIn, inField, keeping, leaf, plainAssignment, restated } from '../restate.ts';
import type { LanguageRules } from '../rules.ts';

/** Loggers and argument checks are often members too, but they stand beside the work, as outside calls do. */
export const OWN_MEMBERS = /^(?!(log|logger|check|require|assert|validate)([A-Z]|$))[a-z_]/;

export const rewrites: LanguageRules['rewrites'] = {
  formal_parameter: keeping('name'),
  spread_parameter: (node) => ({ ...node, children: childrenIn(node.children.at(-1), 'name') }),
  local_variable_declaration: keeping('declarator'),
  enhanced_for_statement: keeping('name', 'value', 'body'),
  cast_expression: keeping('value'),
  break_statement: keeping(),
  continue_statement: keeping(),
  labeled_statement: (node) => ({ ...node, children: node.children.slice(1) }),
  scoped_type_identifier: (node) => ({ ...node, children: node.children.slice(-1) }),
  record_pattern_component: (node) => ({ ...node, children: node.children.slice(-1) }),
  type_pattern: withLastAsName,
  resource: asVariable,
  assignment_expression: plainAssignment,
  field_access: withoutThis,
  method_invocation: withCallee,
  method_reference: withMethodAsName,
};

/** The name of a method in an anonymous class is not the author's to change, and says little. */
export const plainFunction = keeping('parameters', 'body');

function withLastAsName(node: SyntaxNode): SyntaxNode {
  const name = node.children.at(-1);
  return name ? { ...node, children: node.children.with(-1, inField('name', name)) } : node;
}

function asVariable(resource: SyntaxNode): SyntaxNode {
  const children = childrenIn(resource, 'name', 'value');
  return children.length > 0 ? restated(resource, 'variable_declarator', children) : resource;
}

/** `this.total` as `total`, though never taken for a variable of that name. */
function withoutThis(access: SyntaxNode): SyntaxNode {
  const field = childIn(access, 'field');
  return field && childIn(access, 'object')?.type === 'this' ? leaf(access, 'own_member', field.text) : access;
}

/** The grammar has the object and the method side by side, where the others have one callee. */
function withCallee(call: SyntaxNode): SyntaxNode {
  const name = childIn(call, 'name');
  if (!name) return call;
  const object = childIn(call, 'object');
  const callee =
    object && object.type !== 'this'
      ? { ...name, type: 'field_access', children: [object] }
      : leaf(name, OWN_MEMBERS.test(name.text) ? 'own_member' : 'identifier', name.text);
  return { ...call, children: [inField('function', callee), ...childrenIn(call, 'arguments')] };
}

function withMethodAsName(reference: SyntaxNode): SyntaxNode {
  const [owner, method] = reference.children;
  return owner ? { ...reference, text: method?.text ?? 'new', children: [owner] } : reference;
}
