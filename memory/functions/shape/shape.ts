import { hashPair, hashText } from '../../embedders/feature-hashing.ts';
import type { NormalTree } from '../normal-tree.ts';
import { findAsides } from './asides.ts';
import { hashTerm, isNamed, labelOf, originOf } from './labels.ts';

/** The hashed features of a function, and the weight of each at the same index. */
export interface Shape {
  features: Int32Array;
  weights: Float32Array;
}

/** One occurrence of a feature adds the `weight` of its family to the square of its own, so repeats count for less. */
interface Family {
  seed: number;
  weight: number;
}

/** A node in its parent. These do most of the work of finding a copy. */
const EDGE: Family = { seed: 1, weight: 1 };
/** Two edges in a row, within one statement, so that statements can move. */
const PATH: Family = { seed: 2, weight: 0.5 };
/** A property or an outer name. These tell a copy from other code on the same skeleton. */
const NAME: Family = { seed: 3, weight: 3 };
/** A literal's value in its place. No other family has the value, so a changed constant costs one feature. */
const LITERAL: Family = { seed: 4, weight: 1.5 };
/** Where a variable is used, and where its value came from. */
const FLOW: Family = { seed: 5, weight: 1 };

/** Any two functions with the same number of parameters share these, which says little. */
const PARAMETER_EMPHASIS = 0.5;

export function shapeOf(tree: NormalTree): Shape {
  const asides = findAsides(tree);
  const squares = new Map<number, number>();
  const add = (family: Family, content: number, emphasis: number) => {
    const feature = hashPair(family.seed, content);
    squares.set(feature, (squares.get(feature) ?? 0) + family.weight * emphasis);
  };

  const pending = [{ node: tree[0], label: 0, edge: 0, emphasis: 1 }];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    for (const node of parent.node.children) {
      let { emphasis } = parent;
      if (asides.roots.has(node)) emphasis = asides.emphasis;
      else if (node.field === 'parameters') emphasis *= PARAMETER_EMPHASIS;

      const label = labelOf(node);
      const place = hashPair(parent.label, hashTerm(node.field));
      const edge = hashPair(place, label);
      const declaration = node.variable?.declaration;
      add(EDGE, edge, emphasis);
      if (!node.isStatement) add(PATH, hashPair(parent.edge, edge), emphasis);
      if (isNamed(node) && node.role !== 'call') add(NAME, hashText(node.text), emphasis);
      if (node.role === 'literal') add(LITERAL, hashPair(place, hashText(node.text)), emphasis);
      if (declaration && declaration !== node) add(FLOW, hashPair(place, originOf(declaration)), emphasis);
      if (node.children.length > 0) pending.push({ node, label, edge, emphasis });
    }
  }
  return pack(squares);
}

function pack(squares: ReadonlyMap<number, number>): Shape {
  const shape = { features: new Int32Array(squares.size), weights: new Float32Array(squares.size) };
  let index = 0;
  squares.forEach((square, feature) => {
    shape.features[index] = feature;
    shape.weights[index] = Math.sqrt(square);
    index++;
  });
  return shape;
}
