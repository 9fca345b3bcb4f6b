import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { inField, restated } from '../restate.ts';
import type { LanguageRules } from '../rules.ts';

/** JavaScript and TypeScript have several spellings for most things. A copy may use any of them. */
export const rewrites: LanguageRules['rewrites'] = {
  as_expression: withoutCast,
  satisfies_expression: withoutCast,
  type_assertion: withoutCast,
  required_parameter: untypedParameter,
  optional_parameter: untypedParameter,
  function_declaration: asVariable,
  generator_function_declaration: asVariable,
  method_definition: asPair,
  jsx_text: withoutLayout,
  shorthand_property_identifier: (node) => pair('pair', node, { ...node, type: 'identifier' }),
  shorthand_property_identifier_pattern: (node) => pair('pair_pattern', node, { ...node, type: 'identifier' }),
  subscript_expression: asProperty,
  object_assignment_pattern: longhandDefault,
};

function withoutCast(node: SyntaxNode): SyntaxNode {
  return { ...node, type: 'parenthesized_expression', children: node.children.slice(0, 1) };
}

/** TypeScript's grammar has a node around each parameter, where JavaScript's has one only for a default value. */
function untypedParameter(node: SyntaxNode): SyntaxNode {
  const pattern = childIn(node, 'pattern');
  const value = childIn(node, 'value');
  if (pattern && value) {
    return { ...node, type: 'assignment_pattern', children: [inField('left', pattern), inField('right', value)] };
  }
  const isReal = pattern !== undefined && pattern.type !== 'this';
  return { ...node, type: 'parenthesized_expression', children: isReal ? [pattern] : [] };
}

/** `function f() {}` as `const f = function () {}`. */
function asVariable(node: SyntaxNode): SyntaxNode {
  const name = childIn(node, 'name');
  if (!name) return node;
  return { ...node, type: 'variable_declarator', children: [name, anonymous(node)] };
}

function anonymous(node: SyntaxNode): SyntaxNode {
  const children = node.children.filter((child) => child.field !== 'name');
  return { ...node, type: 'function_expression', field: 'value', children };
}

/** `{ f() {} }` as `{ f: function () {} }`. */
function asPair(node: SyntaxNode): SyntaxNode {
  const name = childIn(node, 'name');
  return name ? pair('pair', name, anonymous(node)) : node;
}

function withoutLayout(node: SyntaxNode): SyntaxNode {
  const text = node.text.trim().replace(/\s+/g, ' ');
  return text === '' ? { ...node, type: 'empty_statement' } : { ...node, text };
}

/** `a['b']` as `a.b`. */
function asProperty(node: SyntaxNode): SyntaxNode {
  const [object] = node.children;
  const key = childIn(node, 'index');
  if (!object || key?.type !== 'string') return node;
  return { ...node, type: 'member_expression', text: key.text.slice(1, -1), children: [object] };
}

/** `{ a }` as `{ a: a }`, which is what it becomes when the variable is renamed. */
function pair(type: string, key: SyntaxNode, value: SyntaxNode): SyntaxNode {
  return restated(key, type, [inField('key', key), inField('value', value)]);
}

/** `{ a = 1 }` as `{ a: a = 1 }`. */
function longhandDefault(node: SyntaxNode): SyntaxNode {
  const [key, ...rest] = node.children;
  if (!key) return node;
  const value = { ...node, type: 'assignment_pattern', children: [{ ...key, type: 'identifier' }, ...rest] };
  return pair('pair_pattern', key, value);
}
