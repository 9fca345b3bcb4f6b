import type { SyntaxNode } from '../syntax-tree.ts';

/** A node of another type and with other children, in the place of `node`. */
export function restated(node: SyntaxNode, type: string, children: SyntaxNode[]): SyntaxNode {
  return { ...node, type, text: '', children };
}

export function leaf(node: SyntaxNode, type: string, text: string): SyntaxNode {
  return { ...node, type, text, children: [] };
}

export function inField(field: string, node: SyntaxNode): SyntaxNode {
  return { ...node, field };
}

export function childrenIn(node: SyntaxNode | undefined, ...fields: string[]): SyntaxNode[] {
  return node?.children.filter((child) => fields.includes(child.field)) ?? [];
}

/** A rewrite that keeps only the children in `fields`. It drops a type where the same syntax counts in other places. */
export function keeping(...fields: string[]): (node: SyntaxNode) => SyntaxNode {
  return (node) => ({ ...node, children: childrenIn(node, ...fields) });
}

/** For a grammar in which one type of node serves for `=` and `+=`. Only an operation has its operator read. */
export function plainAssignment(node: SyntaxNode): SyntaxNode {
  return node.text === '=' ? restated(node, 'plain_assignment', node.children) : node;
}

export function returning(value: SyntaxNode): SyntaxNode {
  return restated(value, 'return_statement', [inField('', value)]);
}

export function ancestorOf(node: SyntaxNode, types: ReadonlySet<string>): SyntaxNode | undefined {
  let ancestor = node.parent;
  while (ancestor && !types.has(ancestor.type)) ancestor = ancestor.parent;
  return ancestor;
}
