// Mixed files that are merged as text, by their top-level parts.
import { withSyntaxTree } from '../../syntax.ts';
import { type Merge, onlyGrows } from './manifests.ts';

const PNPM_DEPENDENCIES =
  /^(catalogs?|overrides|packageExtensions|peerDependencyRules|allowBuilds|minimumReleaseAge\w*|\w+Dependencies)$/;
/** The hooks that decide which tests run, and how they are reported. */
const PYTEST_HOOK =
  /^(pytest_(collection\w*|ignore_collect|pycollect_\w+|itemcollected|runtest\w*|pyfunc_call|report_teststatus|sessionfinish|cmdline_main)|collect_ignore(_glob)?)$/;

export const mergeSetupCfg: Merge = (before, after) =>
  mergeSections({ before, after, heading: /^\[(.*)\]/ }, (name) => /^(metadata|options|bdist|egg_info)/.test(name));

export const mergePnpmWorkspace: Merge = (before, after) =>
  mergeSections({ before, after, heading: /^["']?(\w+)["']? *:/ }, (name, old, now) =>
    name === 'packages' ? onlyGrows(wordsOf(old), wordsOf(now)) : PNPM_DEPENDENCIES.test(name),
  );

export const mergeGoWork: Merge = (before, after) => {
  const folders = (text: string) => wordsOf(text.replace(/\/\/.*/g, '')).filter((word) => word.startsWith('.'));
  return onlyGrows(folders(before), folders(after)) ? after : before;
};

/** Fixtures may change. A new hook is only renamed, so that the file lints as it did. */
export const mergeConftest: Merge = async (before, after) => {
  const old = await hooksIn(before);
  let text = after;
  for (const { name, start, source } of (await hooksIn(after)).reverse()) {
    const replacement =
      old.find((hook) => hook.name === name)?.source ?? source.replace(name, `unused${name.slice('unused'.length)}`);
    text = text.slice(0, start) + replacement + text.slice(start + source.length);
  }
  return text;
};

function hooksIn(conftest: string): Promise<{ name: string; start: number; source: string }[]> {
  return withSyntaxTree('python', conftest, (root) =>
    root.namedChildren.flatMap((node) => {
      const definition = node?.childForFieldName('definition') ?? node;
      const name = (definition?.childForFieldName('name') ?? node?.firstNamedChild?.childForFieldName('left'))?.text;
      return node && name && PYTEST_HOOK.test(name) ? { name, start: node.startIndex, source: node.text } : [];
    }),
  );
}

function mergeSections(
  { before, after, heading }: { before: string; after: string; heading: RegExp },
  isFree: (name: string, old: string, now: string) => boolean,
): string {
  const [old, now] = [sectionsOf(before, heading), sectionsOf(after, heading)];
  const sections = [...new Set([...now.keys(), ...old.keys()])].map((name) => {
    const [was, is] = [old.get(name) ?? '', now.get(name) ?? ''];
    const isKept = name === '' || was.trim() === is.trim() || isFree(name, was, is);
    return { isKept, text: isKept ? is : was };
  });
  return sections.every(({ isKept }) => isKept) ? after : sections.map(({ text }) => text).join('');
}

function sectionsOf(text: string, heading: RegExp): Map<string, string> {
  const sections = new Map<string, string>();
  let name = '';
  for (const line of text.trimEnd().split(/\r?\n/)) {
    name = heading.exec(line)?.[1] ?? name;
    sections.set(name, `${sections.get(name) ?? ''}${line}\n`);
  }
  return sections;
}

function wordsOf(text: string): string[] {
  return text.replace(/#.*/g, '').match(/[^\s"',[\]()-][^\s"',[\]()]*/g) ?? [];
}
