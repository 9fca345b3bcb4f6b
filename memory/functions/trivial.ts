import type { Convention, LanguageRules, Role } from './languages/rules.ts';
import type { NormalNode, NormalTree } from './normal-tree.ts';

const WORK = new Set<Role | undefined>(['call', 'operation', 'branch', 'loop']);

/** From this many nodes, even a function that only moves values about is worth reusing. */
const LARGE = 16;

/** The same for nodes and signature tokens together: the worth of a generic wrapper lies in its types. */
const LARGE_WITH_SIGNATURE = 28;

/** The same in a language that needs a function for each getter, builder step and delegation. */
const LARGE_IF_VERBOSE = 32;

/** Below this, in such a language, it is a delegation such as `self.inner().len()`, or one check of a flag. */
const TINY_IF_VERBOSE = 11;

const LARGE_PROTOCOL = 48;

export interface Header {
  convention: Convention | undefined;
  /** The source between the name and the body. */
  signature: string;
}

/** Whether so many functions look like this one that a match says nothing. */
export function isTrivial(tree: NormalTree, { convention, signature }: Header, rules: LanguageRules): boolean {
  const statements = tree[0].children.filter((node) => node.isStatement);
  const isStub = statements.every((statement) => statement.role === 'throw');
  if (isStub || (convention === 'constructor' && statements.every(isInitialisation))) return true;
  const isCustomary = convention === 'generated' || (convention === 'protocol' && tree.length < LARGE_PROTOCOL);
  if (isCustomary && !tree.some((node) => node.role === 'loop')) return true;

  if (tree.length >= (rules.isVerbose ? LARGE_IF_VERBOSE : LARGE)) return false;
  const work = tree.filter((node) => WORK.has(node.role) && !rules.conversions?.test(node.text));
  if (rules.isVerbose) {
    const isStraight = work.every(({ role }) => role === 'call' || role === 'operation');
    return tree.length < TINY_IF_VERBOSE || (isStraight && work.length <= 1);
  }
  if (work.length > 1) return false;
  const signatureTokens = signature.match(/[\w$]+|\S/g)?.length ?? 0;
  return tree.length + signatureTokens < LARGE_WITH_SIGNATURE;
}

/** An assignment, a call such as the one to the parent's constructor, or handing over the result. */
function isInitialisation({ role }: NormalNode): boolean {
  return role === 'assignment' || role === 'call' || role === 'return';
}
