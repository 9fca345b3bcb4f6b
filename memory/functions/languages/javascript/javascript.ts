import { type LanguageRules, roleTable } from '../rules.ts';
import { declarationOf } from './declarations.ts';
import { exportedNames } from './exports.ts';
import { rewrites } from './rewrites.ts';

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
    // A regular expression says as much about a function as the names in it do.
    name: `regex identifier property_identifier private_property_identifier type_identifier
      shorthand_property_identifier shorthand_property_identifier_pattern`,
    self: 'this super',
    literal: 'string string_fragment escape_sequence number true false null undefined jsx_text',
    function: `function_declaration function_expression generator_function generator_function_declaration
      arrow_function method_definition`,
    container: 'class class_declaration abstract_class_declaration object',
    call: 'call_expression new_expression',
    member: 'member_expression',
    assignment: 'variable_declarator assignment_expression',
    operation: 'binary_expression unary_expression update_expression augmented_assignment_expression',
    branch: 'if_statement ternary_expression switch_case catch_clause',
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
  rewrites,
  propertyFields: { member_expression: 'property', pair: 'key', pair_pattern: 'key' },
  declaringFields: {
    function: 'parameters',
    variable_declarator: 'name',
    class_declaration: 'name',
    for_in_statement: 'left',
    catch_clause: 'parameters',
    assignment_pattern: 'left',
    pair_pattern: 'value',
    array_pattern: '',
    rest_pattern: '',
  },
  declarationOf,
  conventionOf: (_, name) => (name === 'constructor' ? 'constructor' : undefined),
  exportedNames,
};
