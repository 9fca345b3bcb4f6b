import { hashPair, hashText } from '../../embedders/feature-hashing.ts';
import type { NormalNode } from '../normal-tree.ts';
import type { Temporaries } from './temporaries.ts';

const termHashes = new Map<string, number>();

/** `hashText` for the kinds, fields and operators of a grammar, which are few and recur. */
export function hashTerm(term: string): number {
  let hash = termHashes.get(term);
  if (hash === undefined) {
    hash = hashText(term);
    termHashes.set(term, hash);
  }
  return hash;
}

/** Whether the node has a name that a copy has to keep: that of a property, or of something declared elsewhere. */
export function isNamed({ text, role, variable }: NormalNode): boolean {
  return text !== '' && !variable && role !== 'literal' && role !== 'operation' && role !== 'self';
}

/** A hash of what the node is, the same in every copy. */
export function labelOf(node: NormalNode): number {
  const kind = hashTerm(node.role === 'operation' ? node.text : node.kind);
  return isNamed(node) ? hashPair(kind, hashText(node.text)) : kind;
}

/** Stands in for the name of a variable: its place among the parameters, or the label of its first value. */
export function originOf(declaration: NormalNode, temporaries: Temporaries): number {
  const { parent } = declaration;
  if (!parent) return 0;
  if (parent.role === 'function') return 1 + parent.children.indexOf(declaration);
  const value =
    parent.role === 'assignment' ? parent.children.find(({ field }) => field !== declaration.field) : undefined;
  return labelOf(temporaries.valueOf(value ?? parent));
}
