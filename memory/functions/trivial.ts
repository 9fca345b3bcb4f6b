import type { Role } from './languages/rules.ts';
import type { NormalNode, NormalTree } from './normalise.ts';

const WORK = new Set<Role | undefined>(['call', 'operation', 'branch', 'loop']);

/** From this size on, even a function that only moves values about is worth reusing. */
const LARGE = 20;

/** Whether so many functions look like this one that a match says nothing. */
export function isTrivial(tree: NormalTree, isConstructor: boolean): boolean {
  const statements = tree[0].children.filter((node) => node.isStatement);
  if (isConstructor && statements.every(isInitialisation)) return true;
  if (statements.every((statement) => statement.role === 'throw')) return true;
  const work = tree.filter((node) => WORK.has(node.role)).length;
  return work < 2 && tree.length < LARGE;
}

function isInitialisation(statement: NormalNode): boolean {
  return statement.role === 'assignment' || statement.role === 'call';
}
