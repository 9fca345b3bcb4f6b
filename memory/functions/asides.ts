import type { NormalNode } from './normalise.ts';

/** An aside is short. The limit also keeps the search from reading a deep tree once for each level. */
const LARGEST_ASIDE = 24;

/**
 * Whether a node is beside the function's real work: a guard, an error, a line of logging or of bookkeeping.
 * These are what people add to a copy or drop from it, and what unrelated functions have in common.
 */
export function isAside(node: NormalNode): boolean {
  if (node.role === 'throw') return true;
  if (!node.isStatement || node.role === 'return') return false;
  const nodes = smallSubtree(node);
  if (!nodes) return false;
  return isGuard(node) || isOutwardCall(node) || !nodes.some(carriesData);
}

/** `if (...) return`, with nothing computed for the result, or `if (...) throw`. */
function isGuard({ role, children }: NormalNode): boolean {
  const [, exit] = children;
  if (role !== 'branch' || children.length !== 2 || !exit) return false;
  return (
    exit.role === 'throw' || (exit.role === 'return' && exit.children.every((value) => value.children.length === 0))
  );
}

/** A call to something outside the function, with the result thrown away. */
function isOutwardCall(statement: NormalNode): boolean {
  if (statement.role !== 'call') return false;
  let receiver = statement.children[0];
  while (receiver?.role === 'member') receiver = receiver.children[0];
  return receiver?.role === 'name' && !receiver.variable;
}

function carriesData({ role, variable }: NormalNode): boolean {
  return role === 'self' || role === 'return' || (variable !== undefined && variable.mentions > 1);
}

function smallSubtree(root: NormalNode): NormalNode[] | undefined {
  const nodes = [root];
  for (const node of nodes) {
    if (node.role === 'function' || nodes.length + node.children.length > LARGEST_ASIDE) return undefined;
    nodes.push(...node.children);
  }
  return nodes;
}
