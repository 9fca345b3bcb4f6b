import { type LanguageRules, roleTable } from '../rules.ts';
import { conventionOf, declarationOf } from './declarations.ts';
import { plainFunction, rewrites } from './rewrites.ts';

export const GO: LanguageRules = {
  roles: roleTable({
    comment: 'comment',
    type: 'type_arguments type_parameter_list type_declaration import_declaration',
    modifier: 'label_name empty_statement',
    wrapper: `parenthesized_expression expression_statement expression_list argument_list parameter_list
      parameter_declaration variadic_parameter_declaration var_declaration var_spec_list const_declaration
      literal_element literal_value labeled_statement generic_type`,
    block: 'block statement_list',
    name: 'identifier field_identifier type_identifier package_identifier blank_identifier',
    literal: `interpreted_string_literal raw_string_literal rune_literal int_literal float_literal imaginary_literal
      true false nil iota`,
    function: 'function_declaration method_declaration func_literal',
    call: 'call_expression composite_literal',
    member: 'selector_expression qualified_type',
    assignment: 'short_var_declaration var_spec const_spec plain_assignment',
    operation: 'binary_expression unary_expression assignment_statement',
    branch: 'if_statement expression_case type_case communication_case',
    loop: 'for_statement',
    return: 'return_statement continue_statement',
    throw: 'throw_statement',
  }),
  synonyms: new Map([
    ['raw_string_literal', 'interpreted_string_literal'],
    ['float_literal', 'int_literal'],
    ['blank_identifier', 'identifier'],
  ]),
  rewrites,
  plainFunction,
  propertyFields: { selector_expression: 'field', qualified_type: 'name' },
  declaringFields: {
    function: 'parameters',
    short_var_declaration: 'left',
    range_clause: 'left',
    receive_statement: 'left',
    type_switch_statement: 'alias',
  },
  hasReceiver: true,
  isVerbose: true,
  declarationOf,
  conventionOf,
};
