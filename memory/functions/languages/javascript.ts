import { childIn, type SyntaxNode } from '../syntax-tree.ts';
import { declarationOf } from './javascript-declarations.ts';
import { exportedNames } from './javascript-exports.ts';
import { type LanguageRules, roleTable } from './rules.ts';

/** Also TypeScript and TSX: their grammars extend this one, and a copy is still a copy once it has types. */
export const JAVASCRIPT: LanguageRules = {
  roles: roleTable({
    comment: 'comment html_comment',
    type: `type_annotation type_arguments type_parameters type_predicate_annotation asserts_annotation
      type_alias_declaration interface_declaration implements_clause function_signature method_signature
      abstract_method_signature ambient_declaration import_statement`,
    modifier: 'decorator accessibility_modifier override_modifier optional_chain empty_statement statement_identifier',
    wrapper: `parenthesized_expression expression_statement lexical_declaration variable_declaration arguments
      formal_parameters else_clause non_null_expression template_substitution jsx_expression`,
    block: 'statement_block',
    name: `identifier property_identifier private_property_identifier type_identifier
      shorthand_property_identifier shorthand_property_identifier_pattern`,
    self: 'this super',
    literal: 'string string_fragment number regex true false null undefined jsx_text',
    function: `function_declaration function_expression generator_function generator_function_declaration
      arrow_function method_definition`,
    container: 'class class_declaration abstract_class_declaration object',
    call: 'call_expression new_expression',
    member: 'member_expression',
    assignment: 'variable_declarator assignment_expression',
    operation: 'binary_expression unary_expression update_expression augmented_assignment_expression',
    branch: 'if_statement ternary_expression switch_case',
    loop: 'for_statement for_in_statement while_statement do_statement',
    return: 'return_statement continue_statement',
    throw: 'throw_statement',
  }),
  synonyms: new Map([
    ['===', '=='],
    ['!==', '!='],
    ['parameter', 'parameters'],
    ['string_fragment', 'string'],
  ]),
  rewrites: {
    as_expression: withoutCast,
    satisfies_expression: withoutCast,
    type_assertion: withoutCast,
    required_parameter: untypedParameter,
    optional_parameter: untypedParameter,
    function_declaration: asVariable,
    shorthand_property_identifier: (node) => pair('pair', node, { ...node, type: 'identifier' }),
    shorthand_property_identifier_pattern: (node) => pair('pair_pattern', node, { ...node, type: 'identifier' }),
    object_assignment_pattern: longhandDefault,
  },
  propertyFields: { member_expression: 'property', pair: 'key', pair_pattern: 'key' },
  declaringFields: {
    function: 'parameters',
    variable_declarator: 'name',
    for_in_statement: 'left',
    catch_clause: 'parameters',
    assignment_pattern: 'left',
    pair_pattern: 'value',
    array_pattern: '',
    rest_pattern: '',
  },
  constructorNames: ['constructor'],
  declarationOf,
  exportedNames,
};

function withoutCast(node: SyntaxNode): SyntaxNode {
  return { ...node, type: 'parenthesized_expression', children: node.children.slice(0, 1) };
}

/** TypeScript's grammar has a node around each parameter, where JavaScript's has one only for a default value. */
function untypedParameter(node: SyntaxNode): SyntaxNode {
  const pattern = childIn(node, 'pattern');
  const value = childIn(node, 'value');
  if (pattern && value) {
    const children = [
      { ...pattern, field: 'left' },
      { ...value, field: 'right' },
    ];
    return { ...node, type: 'assignment_pattern', children };
  }
  const isReal = pattern !== undefined && pattern.type !== 'this';
  return { ...node, type: 'parenthesized_expression', children: isReal ? [pattern] : [] };
}

/** `function f() {}` as `const f = function () {}`. */
function asVariable(node: SyntaxNode): SyntaxNode {
  const value = { ...node, type: 'function_expression', field: 'value' };
  return { ...node, type: 'variable_declarator', children: [...node.children.slice(0, 1), value] };
}

/** `{ a }` as `{ a: a }`, which is what it becomes when the variable is renamed. */
function pair(type: string, key: SyntaxNode, value: SyntaxNode): SyntaxNode {
  const children = [
    { ...key, field: 'key' },
    { ...value, field: 'value' },
  ];
  return { ...key, type, text: '', children };
}

/** `{ a = 1 }` as `{ a: a = 1 }`. */
function longhandDefault(node: SyntaxNode): SyntaxNode {
  const [key, ...rest] = node.children;
  if (!key) return node;
  const value = { ...node, type: 'assignment_pattern', children: [{ ...key, type: 'identifier' }, ...rest] };
  return pair('pair_pattern', key, value);
}
