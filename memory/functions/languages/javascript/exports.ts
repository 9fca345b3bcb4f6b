import { childIn, type SyntaxNode } from '../../syntax-tree.ts';

/** The names in `export { f }`, `export default f`, `exports.f = f` and `module.exports = { f }`. */
export function exportedNames(root: SyntaxNode): ReadonlySet<string> {
  const names = root.children.flatMap(exportedValues).flatMap(namesIn);
  return new Set(names.map((name) => name.text));
}

/** Whether the node is `exports` or `module.exports`. */
export function isExportsObject(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'identifier') return node.text === 'exports';
  return childIn(node, 'object')?.text === 'module' && childIn(node, 'property')?.text === 'exports';
}

/** Whether to assign to `target` is to export, in CommonJS. */
export function isExportTarget(target: SyntaxNode | undefined): boolean {
  return isExportsObject(target) || isExportsObject(childIn(target, 'object'));
}

function exportedValues(statement: SyntaxNode): SyntaxNode[] {
  if (statement.type === 'export_statement') return childIn(statement, 'source') ? [] : statement.children;
  const [assignment] = statement.children;
  if (assignment?.type !== 'assignment_expression' || !isExportTarget(childIn(assignment, 'left'))) return [];
  return assignment.children.slice(1);
}

function namesIn(value: SyntaxNode): SyntaxNode[] {
  switch (value.type) {
    case 'identifier':
      return [value];
    case 'export_clause':
      return value.children.flatMap((specifier) => childIn(specifier, 'name') ?? []);
    case 'object':
      return value.children.map((entry) => childIn(entry, 'value') ?? entry);
    case 'call_expression':
      return childIn(value, 'arguments')?.children ?? [];
    // Their methods may be assigned elsewhere, as in `Cart.prototype.add = ...`.
    case 'function_declaration':
    case 'class_declaration':
      return value.children.filter((child) => child.field === 'name');
    default:
      return [];
  }
}
