// The command for a few tests. Runners add what they are given to what their command names, so that is taken out first.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { COMPOUND, packageScripts, SCRIPT_CALL, withFilter } from '../../../workspace/checks/filter.ts';
import { type NamedTest, onlyTests } from '../../../workspace/checks/rerun.ts';
import { shellWord } from '../../../workspace/shell/word.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { isTestFile } from '../../../workspace/test-files.ts';
import { DIALECTS } from './dialects.ts';

const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
/** The options that take a path, and the programs that take the name of a script. */
const NO_TESTS_AFTER =
  /^(-[rcmkp]|--(cov|deselect|rootdir|group|extra|require|import|loader|file|config|ignore|exclude|dir|root|rootDir|project|preload)|npm|pnpm|yarn|bun|run)$/;
const PYTEST = /(^|[ /])pytest( |$)/;
const OWN_PROGRAMS = 'export PATH="$PWD/node_modules/.bin:$PATH";';

/** Undefined where `whole` cannot be narrowed to these tests. */
export async function commandFor(whole: string, tests: NamedTest[], root: string): Promise<string | undefined> {
  if (tests.some(({ file }) => file === '')) return undefined;
  if (COMPOUND.test(whole)) return onlyTests(whole, tests.map(asSelected), root);
  if (!tests.every(selectsFiles)) return onlyTests(inFilesOf(whole, tests, root), tests, root);

  const script = await scriptBehind(whole, root);
  const narrowed = await onlyTests(withoutTestPaths(script ?? whole), tests.map(asSelected), root);
  return narrowed && script ? `${OWN_PROGRAMS} ${narrowed}` : narrowed;
}

function selectsFiles({ file }: NamedTest): boolean {
  const language = languageOf(file);
  return (language && DIALECTS[language]?.selectsFiles) ?? false;
}

function asSelected(test: NamedTest): NamedTest {
  return selectsFiles(test) ? { ...test, test: '' } : test;
}

/** pytest collects every file, and Go links every package, before either asks which tests to run. */
function inFilesOf(whole: string, tests: NamedTest[], root: string): string {
  const files = [...new Set(tests.map(({ file }) => file))].sort();
  if (!files.every((file) => isTestFile(file) && existsSync(path.join(root, file)))) return whole;
  if (PYTEST.test(whole) && files.every((file) => file.endsWith('.py'))) {
    return files.reduce((command, file) => withFilter(command, file), withoutTestPaths(whole));
  }
  const folders = new Set(files.map((file) => shellWord(`./${path.posix.dirname(file)}`)));
  return whole.replace(/ \.\/\.\.\.(?= |$)/, () => ` ${[...folders].join(' ')}`);
}

/** The one command that a call such as `npm test` comes down to. */
async function scriptBehind(whole: string, root: string): Promise<string | undefined> {
  const [, manager = '', name = '', rest] = SCRIPT_CALL.exec(whole) ?? [];
  if (!manager || rest || !whole.startsWith(manager) || whole === 'bun test') return undefined;
  const scripts = await packageScripts(root);
  const script = Object.hasOwn(scripts, name) ? scripts[name] : undefined;
  return script && !COMPOUND.test(script) && !(`pre${name}` in scripts) ? script : undefined;
}

function withoutTestPaths(command: string): string {
  const words = command.match(WORD) ?? [];
  return words.filter((word, i) => i === 0 || NO_TESTS_AFTER.test(words[i - 1] ?? '') || !namesTests(word)).join(' ');
}

/** A pattern, a test or a folder of tests. Any other file in such a folder may set them up. */
function namesTests(word: string): boolean {
  const name = word.replace(/['"]/g, '');
  if (/^-|=/.test(name)) return false;
  return /\*|\.(test|spec)\./.test(name) || (path.extname(name) === '' && isTestFile(`${name}/`));
}
