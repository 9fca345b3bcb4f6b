import type { Role } from './languages/rules.ts';

/** A node of a function, without what a copy is free to change: types, layout, brackets and the names of variables. */
export interface NormalNode {
  kind: string;
  role: Role | undefined;
  field: string;
  /** A name, a property, an operator or a literal's value; for a call, the name of what it calls. */
  text: string;
  isStatement: boolean;
  /** Set on a name that the function itself declares, whose text then means nothing. */
  variable: Variable | undefined;
  parent: NormalNode | undefined;
  children: NormalNode[];
}

export interface Variable {
  /** Its first declaration; the function itself, for the function's own name. */
  declaration: NormalNode;
  mentions: number;
}

/** The root comes first, and every node before its children. */
export type NormalTree = [NormalNode, ...NormalNode[]];

/** It neither branches nor loops. */
export function isStraight(tree: NormalTree): boolean {
  return tree.every(({ role }) => role !== 'branch' && role !== 'loop');
}
