import path from 'node:path';
import { addedLines } from '../../../rewards/datasets/scored/request.ts';
import type { TestFile } from '../../../shapes/hidden-tests.ts';
import type { ChangedText } from '../../../workspace/checks/change.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { type Declared, outlineOf } from './outline.ts';
import { expectedTexts } from './texts.ts';

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;

const IMPORTS = [
  /^import\s+(?<names>[^'"]+?)\s+from\s+['"][.@~#][^'"]*['"]/gm,
  /^(?:const|let|var)\s+(?<names>[^=]+?)\s*=\s*require\(['"]\.[^'"]*['"]\)/gm,
  /^from +(?!(?:__future__|typing|unittest|pytest)\b)[\w.]+ +import +(?<names>\([^)]*\)|.+)/gm,
];

/** What a change's tests rely on and its base lacks. Nobody could guess it, so the prompt has to say it. */
export async function interfaceOf(
  git: Git,
  base: string,
  { code, tests }: { code: ChangedText[]; tests: ChangedText[] },
): Promise<string[]> {
  const written = tests.flatMap(addedLines).join('\n');
  const inTests = await Promise.all(tests.map((file) => outlineOf(file.path, file.after)));
  const used = new Set(inTests.flatMap(({ identifiers }) => [...identifiers]));
  const words = new Set(written.match(WORD));
  const isUsed = (name: string) => words.has(name) && (used.size === 0 || used.has(name));
  const entries: string[] = [];
  const isTold = (name: string) => entries.some((entry) => entry.match(WORD)?.includes(name));

  const outlines = [];
  for (const file of code) {
    const [before, after] = [await outlineOf(file.path, file.before), await outlineOf(file.path, file.after)];
    const told = after.declared.filter((declared) => isNews(declared, before.declared, isUsed));
    entries.push(...told.map(({ fullName, parameters }) => `\`${fullName}${parameters}\` in ${file.path}`));
    const isNamed = file.before === undefined && written.includes(path.posix.parse(file.path).name);
    if (isNamed && told.length === 0) entries.push(`the new file ${file.path}`);
    outlines.push({ file, before, after });
  }

  // Options and fields are declared nowhere, so they are known by being new to the whole project.
  for (const { file, before, after } of outlines) {
    const names = languageOf(file.path) ? after.identifiers : new Set(addedLines(file).join('\n').match(WORD));
    for (const name of names) {
      if (!isUsed(name) || before.identifiers.has(name) || isTold(name)) continue;
      if (await lacks(git, base, { text: name, isWord: true })) entries.push(`the name \`${name}\``);
    }
  }
  for (const text of await expectedTexts({ code, tests })) {
    // Which of its sentences a project should say in a new case cannot be guessed either.
    if (/\S \S/.test(text) || (await lacks(git, base, { text }))) entries.push(`the text "${text}"`);
  }
  return [...new Set(entries)];
}

/** Whether no file of `commit` has the text. */
async function lacks(git: Git, commit: string, { text, isWord }: { text: string; isWord?: boolean }) {
  const options = ['--quiet', '--fixed-strings', '-I', ...(isWord ? ['--word-regexp'] : [])];
  return (await git.probe(['grep', ...options, '-e', text, commit, '--'])) === undefined;
}

/** The tests use it and it is new, or they may use a parameter that is. */
function isNews({ name, fullName, parameters }: Declared, old: Declared[], isUsed: (name: string) => boolean): boolean {
  const owners = fullName.split('.').slice(0, -1);
  const owner = owners.at(-1) ?? '';
  // A new class that no test names is the answer's own design.
  if (owner && !isUsed(owner) && !old.some((declared) => declared.fullName === owners.join('.'))) return false;
  const isCalled = isUsed(/^(__init__|constructor)$/.test(name) ? owner : name);
  const earlier = old.filter((declared) => declared.fullName === fullName);
  if (earlier.length === 0) return isCalled;

  const known = earlier.flatMap((declared) => declared.parameters.match(WORD) ?? []);
  return isCalled && (parameters.match(WORD) ?? []).some((word) => !known.includes(word));
}

export function withInterface(request: string, names: string[]): string {
  if (names.length === 0) return request;
  return `${request}\n\nThe tests that will judge this use:\n${names.map((name) => `- ${name}`).join('\n')}`;
}

/** With no solution to read, the tests' imports of names that the base lacks are what is known of the interface. */
export async function newImportsIn(git: Git, base: string, tests: TestFile[]): Promise<string[]> {
  const entries: string[] = [];
  for (const { path, content } of tests) {
    for (const match of IMPORTS.flatMap((pattern) => [...content.matchAll(pattern)])) {
      const names = match.groups?.names?.replace(/\b(as\s+\w+|type)\b/g, '').match(/\w+/g) ?? [];
      const lacking = await Promise.all(names.map((text) => lacks(git, base, { text, isWord: true })));
      if (lacking.includes(true)) entries.push(`\`${oneLine(match[0], 300)}\` in ${path}`);
    }
  }
  return entries;
}
