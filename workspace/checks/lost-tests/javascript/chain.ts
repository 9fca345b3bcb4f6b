import type { Node } from 'web-tree-sitter';
import { childrenOf } from '../live-code.ts';

/** One name in `it.each(table)(title, body)` or `expect(x).not.toBe(y)`, with the arguments of each call to it. */
export interface Link {
  name: string;
  calls: Node[][];
}

/** Longer chains are builders, not assertions, and reading each of their calls in full would take quadratic time. */
const MAX_STEPS = 16;

/** The links of a chain, from the left. The first has no name when it starts with something else, such as an array. */
export function chainOf(expression: Node): Link[] {
  const links: Link[] = [];
  let calls: Node[][] = [];
  let node: Node | null = expression;
  for (let step = 0; node && step < MAX_STEPS; step++) {
    if (node.type === 'call_expression') {
      calls.unshift(argumentsOf(node));
      node = node.childForFieldName('function');
    } else if (node.type === 'member_expression') {
      links.unshift({ name: node.childForFieldName('property')?.text ?? '', calls });
      calls = [];
      node = node.childForFieldName('object');
    } else if (node.type === 'await_expression') {
      // The TypeScript grammar reads `await f<T>()` as a call to `await f`.
      node = childrenOf(node)[0] ?? null;
    } else {
      break;
    }
  }
  const isNamed = node?.type === 'identifier' || node?.type === 'this';
  return [{ name: (isNamed && node?.text) || '', calls }, ...links];
}

export function argumentsOf(call: Node): Node[] {
  const list = call.childForFieldName('arguments');
  return list?.type === 'template_string' ? [list] : childrenOf(list);
}

export function isFunction(node: Node | undefined): boolean {
  return node?.type === 'arrow_function' || node?.type === 'function_expression';
}
