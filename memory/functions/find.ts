import type { Declaration, LanguageRules } from './languages/rules.ts';
import type { SyntaxNode } from './syntax-tree.ts';

export interface FoundFunction {
  node: SyntaxNode;
  declaration: Declaration;
  container: string | undefined;
  exported: boolean;
}

/** What surrounds a node. */
interface Scope {
  name: string | undefined;
  exported: boolean;
  isInsideFunction: boolean;
}

const FILE_SCOPE: Scope = { name: undefined, exported: false, isInsideFunction: false };

/** Every function that has a name, in source order, so a nested function follows its parent. */
export function findFunctions(root: SyntaxNode, rules: LanguageRules): FoundFunction[] {
  const exportedNames = rules.exportedNames?.(root) ?? new Set();
  const found: FoundFunction[] = [];
  const pending = [{ node: root, scope: FILE_SCOPE }];

  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node } = next;
    let { scope } = next;
    const role = rules.roles.get(node.type);
    if (role === 'function' || role === 'container') {
      const declaration = rules.declarationOf(node, scope.isInsideFunction);
      const exported = declaration !== undefined && isExported(declaration, scope, exportedNames);
      if (declaration && role === 'function') {
        found.push({ node, declaration, container: declaration.owner || scope.name, exported });
      }
      scope = {
        name: declaration?.name ?? scope.name,
        exported: exported && role === 'container',
        isInsideFunction: scope.isInsideFunction || role === 'function',
      };
    }
    for (let child = node.children.at(-1); child; child = child.previous) {
      if (child.children.length > 0) pending.push({ node: child, scope });
    }
  }
  return found;
}

function isExported(declaration: Declaration, scope: Scope, exportedNames: ReadonlySet<string>): boolean {
  if (declaration.visibility !== 'inherited') return declaration.visibility === 'exported';
  if (scope.isInsideFunction) return false;
  if (declaration.owner) return exportedNames.has(declaration.owner);
  return declaration.isMember ? scope.exported : exportedNames.has(declaration.name);
}
