import { type LanguageRules, roleTable } from '../rules.ts';
import { conventionOf, declarationOf, isTest } from './declarations.ts';
import { plainFunction, rewrites } from './rewrites.ts';

export const RUST: LanguageRules = {
  roles: roleTable({
    comment: 'line_comment block_comment',
    type: `type_arguments type_parameters where_clause lifetime use_declaration struct_item enum_item union_item
      type_item macro_definition function_signature_item foreign_mod_item`,
    modifier: `attribute_item inner_attribute_item visibility_modifier function_modifiers mutable_specifier label
      empty_statement remaining_field_pattern`,
    // A block may end in a value, so it does not make its children statements. They say so themselves.
    wrapper: `block unsafe_block parenthesized_expression expression_statement arguments parameters closure_parameters
      parameter self_parameter else_clause match_block field_initializer_list generic_function generic_type
      generic_type_with_turbofish reference_expression reference_pattern mut_pattern ref_pattern`,
    block: 'function_body',
    tokens: 'token_tree',
    name: 'identifier field_identifier type_identifier shorthand_field_identifier',
    self: 'self',
    literal:
      'string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal primitive_type',
    function: 'function_item closure_expression',
    container: 'impl_item trait_item',
    call: 'call_expression struct_expression',
    member: 'field_expression scoped_identifier scoped_type_identifier',
    assignment: 'let_statement assignment_expression',
    operation: 'binary_expression unary_expression compound_assignment_expr range_expression',
    branch: 'if_expression match_arm',
    loop: 'for_expression while_expression loop_expression',
    return: 'return_statement continue_expression',
    throw: 'throw_statement',
  }),
  synonyms: new Map([
    ['raw_string_literal', 'string_literal'],
    ['float_literal', 'integer_literal'],
  ]),
  rewrites,
  plainFunction,
  propertyFields: {
    field_expression: 'field',
    field_initializer: 'field',
    field_pattern: 'name',
    scoped_identifier: 'name',
    scoped_type_identifier: 'name',
  },
  declaringFields: {
    function: 'parameters',
    let_statement: 'pattern',
    let_condition: 'pattern',
    for_expression: 'pattern',
    field_pattern: 'pattern',
    match_pattern: '',
    tuple_pattern: '',
    tuple_struct_pattern: '',
    slice_pattern: '',
    or_pattern: '',
    captured_pattern: '',
  },
  isVerbose: true,
  conversions: /^(into|clone|cloned|copied|to_string|to_owned|to_vec|as_\w+|unwrap|expect|borrow(_mut)?)$/,
  declarationOf,
  conventionOf,
  isTest,
};
