import path from 'node:path';
import { decodeText } from '../../config/text-file.ts';
import { readConfined } from '../confined-file.ts';
import { escapeRegExp } from '../escape-regexp.ts';
import { confine } from '../paths.ts';
import { shellWord } from '../shell/word.ts';
import { isTestFile } from '../test-files.ts';
import { scriptsIn } from './frozen/manifests.ts';
import { joinParts, type Part, partsOf } from './parts.ts';

/** Anything after which added words might not reach the test runner. */
export const COMPOUND = /[;&|<>()`#\n]|\\$/;
export const SCRIPT_CALL = /^(?:\w+=\S* +)*(npm|pnpm|yarn|bun) +(?:run(?:-script)? +)?(\w[\w:.-]*)( .*)?$/;
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java|kt)$/;
const BUILDS_FIRST = /^\w+ run build && /;
/** The files that a command can test. One that is not here runs JavaScript. */
const LANGUAGES: [command: RegExp, file: RegExp][] = [
  [/\b(pytest|python[\d.]*) /, /\.py(::|$)/],
  [/\bgo test /, /\.go$/],
  [/\bcargo /, /\.rs$/],
  [/\b(mvn|gradle)w? /, /\.(java|kt)$/],
];

type Narrow = (command: string, filter: string) => string;

const RUNNERS: [RegExp, Narrow][] = [
  [/(^|[ /])pytest( |$)/, narrowPytest],
  [/(^|[ /])go +test( |$)/, narrowGo],
  [/(^|[ /])cargo +(\+\S+ +)?test( |$)/, narrowCargo],
  [/(^|[ /])(vitest|jest)(\.js)?( |$)/, narrowJavaScript('--testNamePattern')],
  [/(^|[ /])mvnw?( |$)/, narrowMaven],
  [/(^|[ /])gradlew? (.* )?test$/, (command, filter) => `${command} --tests ${shellWord(jvmPattern(filter, '.'))}`],
  [/(^|[ /])bun test( |$)/, narrowJavaScript('--test-name-pattern')],
  [/(^|[ /])mocha( |$)/, narrowJavaScript('--grep')],
  [/(^|[ /])(node|tsx) (.* )?--test( |$)/, narrowNodeTest],
];

const LARGEST_MANIFEST = 2 ** 22;

/** Narrows a check that may have several parts. A path, which is from the root, goes only to the project that has it. */
export async function narrowCheck(
  command: string,
  { filter, root }: { filter: string; root: string },
): Promise<string> {
  const wanted = filter.trim().replace(/^\.\//, '');
  const all = partsOf(command);
  const owners = ownersOf(wanted, all);
  const parts = owners.length > 0 ? owners : all;
  const narrowed = parts.map(async ({ folder, command: own }) => {
    const inner = owners.length > 0 && folder !== '.' ? wanted.slice(folder.length + 1) : filter;
    const build = BUILDS_FIRST.exec(own)?.[0] ?? '';
    const tests = withFilter(own.slice(build.length), inner, await packageScripts(root, folder));
    // pytest fails when nothing matches, though the test may be another part's.
    return { folder, command: build + tests + (parts.length > 1 && /\bpytest\b/.test(own) ? ' || [ $? = 5 ]' : '') };
  });
  return joinParts(await Promise.all(narrowed));
}

function ownersOf(file: string, parts: Part[]): Part[] {
  const language = LANGUAGES.find(([, name]) => name.test(file));
  const speaks = ({ command }: Part) => LANGUAGES.find(([call]) => call.test(`${command} `)) === language;
  const around = parts
    .filter(({ folder }) => (folder === '.' ? isPath(file) || language : `${file}/`.startsWith(`${folder}/`)))
    .filter((part) => !(language || SOURCE_FILE.test(file)) || speaks(part));
  const deepest = Math.max(...around.map(({ folder }) => folder.length));
  return around.filter(({ folder }) => folder.length === deepest);
}

/**
 * Narrows a test command to a test file or a test name. Where it cannot tell how, the command comes back unchanged:
 * running every test is slower, but never wrong. JavaScript runners disagree on the option for a name, so a package
 * script is narrowed by name only when `scripts`, from package.json, shows which runner it calls.
 */
export function withFilter(command: string, filter: string, scripts: Record<string, string> = {}): string {
  const wanted = filter.trim();
  if (wanted === '' || /\p{Cc}/u.test(wanted) || COMPOUND.test(command.trim())) return command;
  const narrow = runnerOf(command) ?? ((call) => narrowScript(call, wanted, scripts));
  return narrow(command.trim(), wanted);
}

function runnerOf(command: string): Narrow | undefined {
  // The runner in `sh -c "pytest -x"` would never see what follows the quotes.
  const unquoted = command.replace(/'[^']*'|"[^"]*"/g, "''");
  return RUNNERS.find(([pattern]) => pattern.test(unquoted))?.[1];
}

function narrowScript(command: string, filter: string, scripts: Record<string, string>): string {
  const [, manager, name = '', rest = ''] = SCRIPT_CALL.exec(command) ?? [];
  if (!manager) return command;
  const added = scriptArguments(Object.hasOwn(scripts, name) ? scripts[name] : undefined, filter);
  if (added === '') return command;
  // pnpm and Yarn hand `--` on to the runner, which then reads options as file names.
  const separator = manager === 'npm' && !/ --( |$)/.test(rest) ? ' --' : '';
  return `${command}${separator}${added}`;
}

function scriptArguments(script: string | undefined, filter: string): string {
  if (script === undefined) return isPath(filter) ? ` ${pathWord(filter)}` : '';
  const last = script.split('&&').at(-1)?.trim() ?? '';
  const narrowed = withFilter(last, filter);
  return narrowed.startsWith(last) ? narrowed.slice(last.length) : '';
}

function narrowJavaScript(nameOption: string): Narrow {
  return (command, filter) => {
    if (isPath(filter)) return `${command} ${pathWord(filter)}`;
    // Failures are reported as "suite > test", but the runners join those names in their own ways.
    return `${command} ${patternOption(nameOption, filter.split(/ [>›] /).at(-1) ?? filter)}`;
  };
}

function narrowNodeTest(command: string, filter: string): string {
  if (isPath(filter)) return `${command} ${pathWord(filter)}`;
  // Node reads an option that follows a file name as another file name.
  return command.replace(/ --test(?= |$)/, (flag) => `${flag} ${patternOption('--test-name-pattern', filter)}`);
}

function narrowPytest(command: string, filter: string): string {
  if (isPath(filter) || filter.includes('.py::')) return `${command} ${pathWord(filter)}`;
  // -k takes an expression, in which most punctuation is a syntax error.
  // With one word on each side it is pytest's own expression, and not a sentence.
  if (/^\w+( or \w+)+$/.test(filter) && !/\b(and|not)\b/.test(filter)) return `${command} -k ${shellWord(filter)}`;
  const words = filter.match(/[\p{L}\p{N}_]+/gu)?.filter((word) => !['and', 'or', 'not'].includes(word)) ?? [];
  return words.length > 0 ? `${command} -k ${shellWord(words.join(' and '))}` : command;
}

function narrowGo(command: string, filter: string): string {
  const isSubtest = /^(Test|Example|Fuzz)\w*\//.test(filter);
  if (isSubtest || !isPath(filter)) return `${command} ${patternOption('-run', filter.replaceAll(' ', '_'))}`;
  const folder = path.posix.normalize(filter.endsWith('.go') ? path.posix.dirname(filter) : filter);
  const target = folder === '.' || path.posix.isAbsolute(folder) ? folder : `./${folder}`;
  return command.replace(/ \.\/\.\.\.(?= |$)/, () => ` ${shellWord(target)}`);
}

function narrowCargo(command: string, filter: string): string {
  const integrationTest = /(?:^|\/)tests\/([\w-]+)(?:\/main)?\.rs$/.exec(filter)?.[1];
  if (integrationTest && !/(^|\/)src\//.test(filter)) {
    return command.replace(/ test(?= |$)/, ` test --test=${integrationTest}`);
  }
  const name = isPath(filter) ? rustModule(filter) : filter;
  return name && !name.startsWith('-') ? `${command} ${shellWord(name)}` : command;
}

function narrowMaven(command: string, filter: string): string {
  // The other modules have no such test.
  return `${command} ${shellWord(`-Dtest=${jvmPattern(filter, '#')}`)} -Dsurefire.failIfNoSpecifiedTests=false`;
}

/** A test's class, its method, or both, which Maven and Gradle join in their own ways. */
function jvmPattern(filter: string, joint: string): string {
  const words = (isPath(filter) ? path.posix.parse(filter).name : filter.replace(/\(.*/, '')).match(/[\w$]+/g) ?? [];
  const last = words.at(-1) ?? '*';
  return /^[A-Z]/.test(last) ? `*${last}` : `*${words.at(-2) ?? ''}${joint}${last}`;
}

function rustModule(file: string): string | undefined {
  const module = /(?:^|\/)src\/(.+?)(?:\/mod)?\.rs$/.exec(file)?.[1];
  if (!module || /^(lib$|main$|bin\/)/.test(module)) return undefined;
  return `${module.replaceAll('/', '::')}::`;
}

/** A name may hold a slash too, as in "GET /users", but then it has spaces. */
function isPath(filter: string): boolean {
  if (/\s/.test(filter)) return SOURCE_FILE.test(filter) && isTestFile(filter);
  return (
    SOURCE_FILE.test(filter) || /^[^/]+\//.test(filter) || /\.(test|spec)$/.test(filter) || isTestFile(`${filter}/`)
  );
}

/** A leading `-` would make an option, and for pytest a leading `@` a file of options. */
function pathWord(file: string): string {
  return shellWord(/^[-@]/.test(file) ? `./${file}` : file);
}

function patternOption(option: string, name: string): string {
  return `${option}=${shellWord(escapeRegExp(name))}`;
}

/** Empty when there is no readable package.json; the test command itself will then say what is wrong. */
export async function packageScripts(root: string, folder = '.'): Promise<Record<string, string>> {
  try {
    const found = readConfined({ root, file: await confine(root, `${folder}/package.json`) }, LARGEST_MANIFEST);
    return found ? scriptsIn(decodeText(found.bytes)) : {};
  } catch {
    return {};
  }
}
