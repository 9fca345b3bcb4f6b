import type { NormalNode, NormalTree, Variable } from '../normal-tree.ts';
import type { Asides } from './asides.ts';

/** Variables that only carry one value to one place. A copy may add or drop them, so the value counts where it is used. */
export interface Temporaries {
  /** The statements that declare them. */
  declarations: ReadonlySet<NormalNode>;
  /** The value that a node stands for: the node itself, unless it is the use of a temporary. */
  valueOf(node: NormalNode): NormalNode;
}

export function findTemporaries(tree: NormalTree, asides: Asides): Temporaries {
  const declarations = new Set<NormalNode>();
  const values = new Map<NormalNode, NormalNode>();
  for (const [assignment, uses] of usesByAssignment(tree, asides)) {
    const [use] = uses;
    const value = assignment.children[1];
    if (!value || !use || uses.length > 1 || !isPlainUse(use, assignment)) continue;
    declarations.add(assignment);
    values.set(use, values.get(value) ?? value);
  }
  return { declarations, valueOf: (node) => values.get(node) ?? node };
}

/** Uses in asides do not count, or a guard or a line of logging would change how the rest is read. */
function usesByAssignment(tree: NormalTree, asides: Asides): Map<NormalNode, NormalNode[]> {
  const [root] = tree;
  const uses = new Map<NormalNode, NormalNode[]>();
  const currentUses = new Map<Variable, NormalNode[]>();
  // Outside branches and loops, `text = trim(text)` is as good as a new variable from the next statement on.
  let renewed: [Variable, NormalNode[]] | undefined;

  for (const node of tree) {
    const { variable, parent } = node;
    if (renewed && parent === root) {
      currentUses.set(...renewed);
      renewed = undefined;
    }
    if (!variable || !parent) continue;
    const isDeclaration = variable.declaration === node;
    if (isTarget(node, parent) && (isDeclaration || parent.parent === root)) {
      const later: NormalNode[] = [];
      uses.set(parent, later);
      if (isDeclaration) currentUses.set(variable, later);
      else renewed = [variable, later];
    } else if (!asides.covered.has(node)) {
      currentUses.get(variable)?.push(node);
    }
  }
  return uses;
}

function isTarget(node: NormalNode, { role, isStatement, children }: NormalNode): boolean {
  return (
    role === 'assignment' &&
    isStatement &&
    children.length === 2 &&
    children[0] === node &&
    children[1]?.field !== node.field
  );
}

/** Neither written to, nor a part of its own value. */
function isPlainUse(use: NormalNode, declaration: NormalNode): boolean {
  const isWritten = use.parent?.children[0] === use && use.parent.isStatement && use.field === 'left';
  let outer = use.parent;
  while (outer && outer !== declaration) outer = outer.parent;
  return !isWritten && !outer;
}
