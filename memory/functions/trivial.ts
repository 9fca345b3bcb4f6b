import type { Role } from './languages/rules.ts';
import type { NormalNode, NormalTree } from './normalise.ts';

const WORK = new Set<Role | undefined>(['call', 'operation', 'branch', 'loop']);

/** From this many nodes, even a function that only moves values about is worth reusing. */
const LARGE = 16;

/** The same for nodes and signature tokens together: the worth of a generic wrapper lies in its types. */
const LARGE_WITH_SIGNATURE = 28;

export interface Header {
  isConstructor: boolean;
  /** The source between the name and the body. */
  signature: string;
}

/** Whether so many functions look like this one that a match says nothing. */
export function isTrivial(tree: NormalTree, { isConstructor, signature }: Header): boolean {
  const statements = tree[0].children.filter((node) => node.isStatement);
  const isStub = statements.every((statement) => statement.role === 'throw');
  if (isStub || (isConstructor && statements.every(isInitialisation))) return true;

  if (tree.length >= LARGE || tree.filter((node) => WORK.has(node.role)).length > 1) return false;
  const signatureTokens = signature.match(/[\w$]+|\S/g)?.length ?? 0;
  return tree.length + signatureTokens < LARGE_WITH_SIGNATURE;
}

/** An assignment, or a call such as the one to the parent's constructor. */
function isInitialisation(statement: NormalNode): boolean {
  return statement.role === 'assignment' || statement.role === 'call';
}
