// Rust keeps its unit tests in the file of their code, so there the two are parted by syntax.
import path from 'node:path';
import type { ChangedText } from '../../workspace/checks/change.ts';
import { rust } from '../../workspace/checks/lost-tests/languages/annotated.ts';
import { childrenOf } from '../../workspace/checks/lost-tests/live-code.ts';
import type { Edit } from '../../workspace/git/edit-tree.ts';
import { withSyntaxTree } from '../../workspace/syntax.ts';

const FOR_TESTS = /^#\[cfg\((all\()?test\b/m;

interface RustSplit {
  /** The files whose tests have changed. */
  tested: string[];
  /** How many of them have the same code as before. */
  onlyTested: number;
  /** They give the base's code with the change's tests. */
  edits: Edit[];
  /** A new file has tests, and nothing of the base's would declare it. */
  isPartial: boolean;
}

export async function splitRust(files: ChangedText[]): Promise<RustSplit> {
  const parsed = [];
  for (const { path: file, before, after } of files) {
    parsed.push({ file, isNew: before === undefined, old: await partsOf(before), now: await partsOf(after) });
  }
  const tested = parsed.filter(({ old, now }) => now.tests !== '' && now.tests !== old.tests);
  const added = tested.filter(({ isNew }) => isNew).map(({ file }) => moduleOf(file));
  const declared = new Set<string>();

  const edits = parsed.flatMap((one): Edit | [] => {
    const { file, isNew, old, now } = one;
    const modules = isNew ? [] : now.modules.filter((name) => added.includes(name) && !old.modules.includes(name));
    if (modules.length === 0 && !tested.includes(one)) return [];
    for (const name of modules) declared.add(name);
    return { path: file, text: [old.code, ...modules.map((name) => `mod ${name};`), now.tests, ''].join('\n') };
  });
  return {
    tested: tested.map(({ file }) => file),
    onlyTested: tested.filter(({ old, now }) => old.code.trim() === now.code.trim()).length,
    edits,
    isPartial: added.some((name) => !declared.has(name)),
  };
}

function moduleOf(file: string): string {
  return path.posix.basename(file.replace(/(\/mod)?\.rs$/, ''));
}

/** A file's top-level items, each with its attributes and comments. `modules` are those that lie in other files. */
function partsOf(source = ''): Promise<{ code: string; tests: string; modules: string[] }> {
  return withSyntaxTree('rust', source, (root) => {
    const parts = { code: '', tests: '', modules: [] as string[] };
    let start = 0;
    for (const item of childrenOf(root).filter(({ type }) => !/^attribute_item$|comment$/.test(type))) {
      const marks = rust.marksOf(item);
      const isTest = FOR_TESTS.test(marks) || rust.marks.test.test(marks);
      parts[isTest ? 'tests' : 'code'] += source.slice(start, item.endIndex);
      start = item.endIndex;
      const name = item.type === 'mod_item' && !item.childForFieldName('body') && item.childForFieldName('name')?.text;
      if (name && !isTest) parts.modules.push(name);
    }
    return parts;
  });
}
