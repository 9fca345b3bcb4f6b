import type { Node } from 'web-tree-sitter';
import { bodyReader, type Definitions, define } from '../body.ts';
import type { Dialect } from '../scan.ts';
import type { Declaration } from '../test-case.ts';

/** A language whose tests are the functions that bear a mark. */
export interface Annotated {
  dialect: Dialect;
  functionType: string;
  /** The text of the marks on a function, a class or a module. */
  marksOf(node: Node): string;
  marks: Record<'test' | 'skip' | 'table' | 'condition' | 'expectsFailure', RegExp>;
}

/** Every function of a file. One with no mark counts as skipped, as it may have been a test. */
export function annotatedTests(root: Node, { dialect, functionType, marksOf, marks }: Annotated): Declaration[] {
  const functions = root.descendantsOfType(functionType).filter((node) => node !== null);
  const definitions: Definitions = new Map();
  // In Rust the code under test shares the file, and its assertions are not the test's.
  const isTestCode = (node: Node) =>
    node.type !== 'function_item' || lineageOf(node).some((part) => /test/.test(marksOf(part)));
  for (const node of functions.filter(isTestCode)) define(definitions, node.childForFieldName('name'), node);
  const readBody = bodyReader(dialect, definitions);

  return functions.filter(isTestCode).flatMap((node): Declaration | [] => {
    const block = node.childForFieldName('body');
    if (!block) return [];
    const lineage = lineageOf(node);
    const names = lineage.flatMap((part) => part.childForFieldName('name')?.text ?? []);
    const [own, all] = [marksOf(node), lineage.map(marksOf).join('\n')];
    const body = readBody(block, []);
    const multiplies = marks.table.test(own);
    const expectsFailure = marks.expectsFailure.test(own);
    return {
      names,
      state: marks.test.test(own) && !marks.skip.test(all) && !body.skipsItself ? 'live' : 'skipped',
      body: {
        ...body,
        ...(multiplies && { tableDriven: true, tableIsElsewhere: true }),
        ...(expectsFailure && { asserts: true, assertsSurely: true }),
      },
      runName: multiplies ? undefined : names.at(-1),
      multiplies,
      isConditional: marks.condition.test(all),
    };
  });
}

function lineageOf(node: Node): Node[] {
  return node.parent ? [...lineageOf(node.parent), node] : [];
}
