import { childIn, type SyntaxNode } from '../syntax-tree.ts';
import { type Declaration, type LanguageRules, roleTable } from './rules.ts';

export const PYTHON: LanguageRules = {
  roles: roleTable({
    comment: 'comment',
    type: 'type type_parameter type_alias_statement import_statement import_from_statement',
    modifier: `decorator pass_statement ellipsis string_start string_end line_continuation keyword_separator
      positional_separator global_statement nonlocal_statement`,
    wrapper: `parenthesized_expression expression_statement argument_list parameters lambda_parameters
      typed_parameter else_clause decorated_definition concatenated_string interpolation`,
    block: 'block',
    name: 'identifier',
    literal: 'string_content format_specifier integer float true false none',
    function: 'function_definition lambda',
    container: 'class_definition',
    call: 'call',
    member: 'attribute',
    assignment: 'assignment named_expression',
    operation: 'binary_operator boolean_operator comparison_operator unary_operator not_operator augmented_assignment',
    branch: 'if_statement elif_clause conditional_expression if_clause case_clause except_clause',
    loop: 'for_statement while_statement for_in_clause',
    return: 'return_statement continue_statement',
    throw: 'raise_statement assert_statement',
  }),
  synonyms: new Map([
    ['typed_default_parameter', 'default_parameter'],
    ['tuple_pattern', 'pattern_list'],
    ['list_pattern', 'pattern_list'],
    ['expression_list', 'tuple'],
    ['float', 'integer'],
  ]),
  rewrites: {
    expression_statement: (node) => (isBareString(node) ? { ...node, children: [] } : node),
    string: asLiteral,
    subscript: (node) => withKeyAsName(node, 'subscript'),
    pair: (node) => withKeyAsName(node, 'key'),
  },
  propertyFields: { attribute: 'attribute', keyword_argument: 'name' },
  declaringFields: {
    function: 'parameters',
    default_parameter: 'name',
    class_definition: 'name',
    assignment: 'left',
    named_expression: 'name',
    for_statement: 'left',
    for_in_clause: 'left',
    as_pattern_target: '',
    pattern_list: '',
    list_splat_pattern: '',
    dictionary_splat_pattern: '',
  },
  hasReceiver: true,
  declarationOf,
  conventionOf: (_, name) => (name === '__init__' ? 'constructor' : undefined),
  docstringOf(functionNode) {
    const first = childIn(functionNode, 'body')?.children[0];
    return first && isBareString(first) ? first : undefined;
  },
};

function isBareString(statement: SyntaxNode): boolean {
  return statement.type === 'expression_statement' && statement.children[0]?.type === 'string';
}

/** A string with no interpolation, as one leaf. */
function asLiteral(node: SyntaxNode): SyntaxNode {
  if (node.children.some((child) => child.type === 'interpolation')) return node;
  const content = node.children.find((child) => child.type === 'string_content');
  return { ...node, type: 'string_content', text: content?.text ?? '', children: [] };
}

/** Records are often dictionaries, so the key in `row["price"]` says as much as the attribute in `row.price`. */
function withKeyAsName(node: SyntaxNode, field: string): SyntaxNode {
  const key = childIn(node, field);
  const text = key?.type === 'string' ? asLiteral(key).text : '';
  if (text === '') return node;
  return { ...node, text, children: node.children.filter((child) => child !== key) };
}

function declarationOf(node: SyntaxNode, isInsideFunction: boolean): Declaration | undefined {
  const isHeld = node.parent?.type === 'decorated_definition' || node.parent?.type === 'assignment';
  const outer = (isHeld && node.parent) || node;
  const name = childIn(node, 'name') ?? childIn(outer, 'left');
  if (name?.type !== 'identifier') return undefined;

  const isMember = outer.parent?.parent?.type === 'class_definition';
  // Python can import any name, but a leading underscore asks other modules not to.
  const isPrivate = name.text.startsWith('_') && !name.text.endsWith('__');
  const visibility = isMember || isInsideFunction ? 'inherited' : 'exported';
  return {
    name: name.text,
    start: outer.start,
    end: outer.end,
    isMember,
    visibility: isPrivate ? 'private' : visibility,
  };
}
