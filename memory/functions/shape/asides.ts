import type { NormalNode, NormalTree } from '../normal-tree.ts';

/**
 * The statements beside a function's real work: guards, errors, lines of logging or bookkeeping.
 * They are what people add to a copy or drop from it, and what unrelated functions have in common.
 */
export interface Asides {
  roots: ReadonlySet<NormalNode>;
  /** The roots and all that is below them. */
  covered: ReadonlySet<NormalNode>;
  /** How much they count, where other code counts 1. */
  emphasis: number;
}

/** An aside is short. The limit also keeps the search from reading a deep tree once for each level. */
const LARGEST_ASIDE = 24;
const LEAST_EMPHASIS = 0.15;

export function findAsides(tree: NormalTree): Asides {
  const roots = new Set<NormalNode>();
  const covered = new Set<NormalNode>();
  for (const statement of tree) {
    if (!statement.isStatement || statement.role === 'return') continue;
    const nodes = smallSubtree(statement);
    if (!nodes || !isAside(statement, nodes)) continue;
    roots.add(statement);
    for (const node of nodes) covered.add(node);
  }
  // In a function that is mostly guards or outward calls, they are the real work.
  const share = covered.size / tree.length;
  return { roots, covered, emphasis: Math.max(LEAST_EMPHASIS, share ** 3) };
}

function isAside(statement: NormalNode, nodes: NormalNode[]): boolean {
  if (statement.role === 'branch' && isGuard(statement)) return true;
  return statement.role === 'throw' || isOutwardCall(statement) || !nodes.some(carriesData);
}

/** `if (...) throw`, `if (...) return` with nothing computed for the result, or `if (DEBUG) log(...)`. */
function isGuard({ parent, children: [condition, ...body] }: NormalNode): boolean {
  const exit = body.pop();
  // Before it leaves, a guard may report what it found.
  if (!condition || !exit || !body.every((node) => node.field === exit.field && isOutwardCall(node))) return false;
  if (exit.role === 'throw') return true;
  // Deeper down, as in a loop, the test for an early return is the point of the function.
  if (exit.role === 'return') {
    return parent?.role === 'function' && exit.children.every((value) => value.children.length === 0 || isFixed(value));
  }
  return condition.field === 'condition' && isFixed(condition) && exit.isStatement && isOutwardCall(exit);
}

/** Whether it depends on nothing that the function has. */
function isFixed(expression: NormalNode): boolean {
  return smallSubtree(expression)?.some(carriesData) === false;
}

/** A call to something outside the function, with the result thrown away. */
function isOutwardCall(statement: NormalNode): boolean {
  if (statement.role !== 'call') return false;
  let receiver = statement.children[0];
  while (receiver?.role === 'member') receiver = receiver.children[0];
  return receiver?.role === 'name' && !receiver.variable;
}

function carriesData({ role, variable, children }: NormalNode): boolean {
  const isOwnMember = role === 'member' && children.length === 0;
  return role === 'self' || role === 'return' || isOwnMember || (variable !== undefined && variable.mentions > 1);
}

function smallSubtree(root: NormalNode): NormalNode[] | undefined {
  const nodes = [root];
  for (const node of nodes) {
    if (node.role === 'function' || nodes.length + node.children.length > LARGEST_ASIDE) return undefined;
    nodes.push(...node.children);
  }
  return nodes;
}
