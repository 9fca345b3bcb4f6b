import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../../config/group-by.ts';

const BLOCK = /^((statement_)?block|statement_list|program|module)$/;
const QUIET_EXIT = /^(process\.exit|os\._exit|sys\.exit|os\.Exit)\(0?\)$/;
const FOR = /^(for_(statement|in_statement|in_clause)|range_clause)$/;
const FUNCTION = /^(function_(declaration|definition|expression)|arrow_function)$/;
const VARIABLE_PARTS = ['identifier', 'this', 'shorthand_property_identifier'];
/** Checks run with CI=true. */
const ALWAYS = /^\(?(true|True|1|(!!)?process\.env\.CI|os\.(getenv|environ\.get)\(["']CI["']\))\)?$/;
const NEVER = /^\(?([^|]* (&&|and) )?(false|False|0)( (&&|and) [^|]*)?\)?$/;

export const isAlways = (condition: Node | null | undefined) => ALWAYS.test(condition?.text ?? '');
export const isNever = (condition: Node | null | undefined) => NEVER.test(condition?.text ?? '');
export const isConstant = (node: Node) => node.descendantsOfType(VARIABLE_PARTS).length === 0;

export function childrenOf(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is Node => child !== null && !child.type.endsWith('comment'),
  );
}

export function statementsOf(body: Node): Node[] {
  if (!BLOCK.test(body.type)) return [];
  return childrenOf(body).flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : child));
}

/** Ending the process without an error counts too. */
export function isReturn(statement: Node): boolean {
  const inner = statement.type === 'expression_statement' ? statement.firstNamedChild : statement;
  if (inner?.type.startsWith('call')) return QUIET_EXIT.test(inner.text);
  return inner?.type === 'return_statement' || inner?.type === 'return_expression';
}

export function liveChildren(node: Node): Node[] {
  if (BLOCK.test(node.type)) return untilReturn(childrenOf(node));
  const dead = deadPart(node);
  return childrenOf(node).filter((child) => child.id !== dead?.id);
}

function deadPart(node: Node): Node | null {
  if (node.type === 'if_statement' && isNever(node.childForFieldName('condition'))) {
    return node.childForFieldName('consequence');
  }
  return FOR.test(node.type) && loopedOver(node)?.text === '[]' ? node.childForFieldName('body') : null;
}

/** The statements of a block, less each that only defines a function which the rest of the block never names. */
export function withoutUncalled(statements: Node[], block: Node): Node[] {
  const names = BLOCK.test(block.type) ? statements.map(functionDefinedBy) : [];
  if (!names.some(Boolean) || block.parent?.type === 'class_definition') return statements;
  const mentions = groupBy(block.text.split(/[^\p{L}\d_$]+/u), String);
  return statements.filter((_, index) => !names[index] || mentions.get(names[index])?.length !== 1);
}

function functionDefinedBy(statement: Node): string | undefined {
  const [first, ...more] = statement.type === 'lexical_declaration' ? childrenOf(statement) : [statement];
  if (!first || more.length > 0) return undefined;
  const definition = first.type === 'variable_declarator' ? first.childForFieldName('value') : first;
  return FUNCTION.test(definition?.type ?? '') ? first.childForFieldName('name')?.text : undefined;
}

export function untilReturn(statements: Node[]): Node[] {
  const last = statements.findIndex((statement) => isReturn(unconditional(statement)));
  // JavaScript hoists function declarations.
  return statements.filter(
    (statement, index) => last === -1 || index <= last || statement.type === 'function_declaration',
  );
}

/** Sees through `if (true)`. */
export function unconditional(statement: Node): Node {
  if (statement.type !== 'if_statement' || !isAlways(statement.childForFieldName('condition'))) return statement;
  const consequence = statement.childForFieldName('consequence') ?? statement;
  return BLOCK.test(consequence.type) ? (statementsOf(consequence)[0] ?? statement) : consequence;
}

/** What a `for`, a comprehension or a `forEach` runs over; nothing for any other node. */
export function loopedOver(node: Node): Node | null | undefined {
  if (FOR.test(node.type)) return node.childForFieldName('right') ?? node.childForFieldName('condition');
  const callee = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  const isLoop = /^(forEach|map)$/.test(callee?.childForFieldName('property')?.text ?? '');
  return isLoop ? callee?.childForFieldName('object') : undefined;
}
