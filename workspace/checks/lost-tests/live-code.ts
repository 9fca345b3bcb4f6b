import type { Node } from 'web-tree-sitter';

const BLOCK = /^(statement_)?block$/;
const FOR = /^for_(statement|in_statement|in_clause)$/;
const VARIABLE_PARTS = ['identifier', 'this', 'shorthand_property_identifier'];
/** Checks run with CI=true. */
const ALWAYS = /^\(?(true|True|1|(!!)?process\.env\.CI|os\.(getenv|environ\.get)\(["']CI["']\))\)?$/;
const NEVER = /^\(?(false|False|0)\)?$/;

export const isAlways = (condition: Node | null | undefined) => ALWAYS.test(condition?.text ?? '');
export const isNever = (condition: Node | null | undefined) => NEVER.test(condition?.text ?? '');
export const isConstant = (node: Node) => node.descendantsOfType(VARIABLE_PARTS).length === 0;

export function childrenOf(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => child !== null && child.type !== 'comment');
}

export function statementsOf(body: Node): Node[] {
  return BLOCK.test(body.type) ? childrenOf(body) : [];
}

export function liveChildren(node: Node): Node[] {
  if (BLOCK.test(node.type)) return untilReturn(childrenOf(node));
  const dead = node.type === 'if_statement' && isNever(node.childForFieldName('condition'));
  return childrenOf(node).filter((child) => !dead || child.id !== node.childForFieldName('consequence')?.id);
}

export function untilReturn(statements: Node[]): Node[] {
  const last = statements.findIndex((statement) => unconditional(statement).type === 'return_statement');
  // JavaScript hoists function declarations.
  return statements.filter(
    (statement, index) => last === -1 || index <= last || statement.type === 'function_declaration',
  );
}

/** Sees through `if (true)`. */
export function unconditional(statement: Node): Node {
  if (statement.type !== 'if_statement' || !isAlways(statement.childForFieldName('condition'))) return statement;
  const consequence = statement.childForFieldName('consequence') ?? statement;
  return BLOCK.test(consequence.type) ? (childrenOf(consequence)[0] ?? statement) : consequence;
}

/** What a `for`, a comprehension or a `forEach` runs over; nothing for any other node. */
export function loopedOver(node: Node): Node | null | undefined {
  if (FOR.test(node.type)) return node.childForFieldName('right') ?? node.childForFieldName('condition');
  const callee = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  const isLoop = /^(forEach|map)$/.test(callee?.childForFieldName('property')?.text ?? '');
  return isLoop ? callee?.childForFieldName('object') : undefined;
}
