import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'web-tree-sitter';
import { languageOf, withSyntaxTree } from '../../workspace/syntax.ts';
import type { Stripped } from './marked-lines.ts';

/**
 * Whether the code that remains of `text` means what it did. It does not when the marked lines were part of a
 * statement, or the whole body of one. Files with no grammar pass, and so do those that were broken already.
 */
export async function keepsStructure(file: string, text: string, stripped: Stripped): Promise<boolean> {
  const language = languageOf(file);
  if (!language) return true;
  const before = await withSyntaxTree(language, text, (root) => outline(root, new Set(stripped.lines)));
  if (!before) return true;
  return isDeepStrictEqual(before, await withSyntaxTree(language, stripped.text, (root) => outline(root, new Set())));
}

/** For each token outside the `removed` lines, the kinds of the nodes around it. Undefined for broken code. */
function outline(root: Node, removed: Set<number>): string[] | undefined {
  if (root.hasError) return undefined;
  const paths: string[] = [];
  const visit = (node: Node, around: string) => {
    if (node.type.endsWith('comment') || node.type.trim() === '') return;
    const path = `${around}/${node.type}`;
    const isRemoved = removed.has(node.startPosition.row + 1) && removed.has(node.endPosition.row + 1);
    if (node.childCount === 0 && !isRemoved) paths.push(path);
    for (const child of node.children) visit(child, path);
  };
  for (const child of root.children) visit(child, '');
  return paths;
}
