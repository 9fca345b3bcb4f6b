import { hashPair, hashText } from '../embedders/feature-hashing.ts';
import { isAside } from './asides.ts';
import type { NormalNode, NormalTree, Variable } from './normalise.ts';

/** The hashed features of a function, and the weight of each at the same index. */
export interface Shape {
  features: Int32Array;
  weights: Float32Array;
}

/** What one occurrence adds to the squared weight of a feature, by family. */
const WEIGHTS = {
  skeleton: 0.3,
  edge: 1,
  name: 1,
  literal: 0.5,
  flow: 0.5,
  siblings: 0,
  aside: 0.25,
  signature: 0.5,
};

const FAMILIES = { skeleton: 1, edge: 2, name: 3, literal: 4, flow: 5, siblings: 6 };

export function shapeOf(tree: NormalTree): Shape {
  const squares = new Map<number, number>();
  const asides = new Set<NormalNode>();

  for (const node of tree) {
    const { parent } = node;
    if (!parent) continue;
    if (asides.has(parent) || isAside(node)) asides.add(node);
    let emphasis = asides.has(node) ? WEIGHTS.aside : 1;
    if (node.field === 'parameters') emphasis *= WEIGHTS.signature;
    const add = (family: keyof typeof FAMILIES, place: number, content: number) => {
      const feature = hashPair(hashPair(FAMILIES[family], place), content);
      squares.set(feature, (squares.get(feature) ?? 0) + WEIGHTS[family] * emphasis);
    };

    const field = hashText(node.field);
    const place = hashPair(labelOf(parent), field);
    add('skeleton', hashPair(kindOf(parent), field), kindOf(node));
    add('edge', place, labelOf(node));
    if (isNamed(node) && node.role !== 'call') add('name', 0, hashText(node.text));
    if (node.role === 'literal') add('literal', 0, hashText(literalValue(node)));
    if (node.variable && node.variable.declaration !== node) add('flow', place, originOf(node.variable));
    const [first, second] = node.children;
    if (first && second && !node.isStatement) add('siblings', labelOf(node), hashPair(labelOf(first), labelOf(second)));
  }
  return { features: Int32Array.from(squares.keys()), weights: Float32Array.from(squares.values()).map(Math.sqrt) };
}

function isNamed(node: NormalNode): boolean {
  return (
    node.text !== '' && !node.variable && node.role !== 'literal' && node.role !== 'operation' && node.role !== 'self'
  );
}

function kindOf(node: NormalNode): number {
  return hashText(node.role === 'operation' ? node.text : node.kind);
}

function labelOf(node: NormalNode): number {
  return isNamed(node) ? hashPair(kindOf(node), hashText(node.text)) : kindOf(node);
}

function literalValue({ text }: NormalNode): string {
  return text.replace(/^["']|["']$/g, '');
}

function originOf({ declaration }: Variable): number {
  const { parent } = declaration;
  if (!parent) return 0;
  if (parent.role === 'function') return 1 + parent.children.indexOf(declaration);
  const value = parent.role === 'assignment' ? parent.children[1] : undefined;
  return labelOf(value ?? parent);
}
