import { isSameFile } from '../../../test-files.ts';
import { blocksOf } from '../blocks.ts';
import { type Finding, placeInStack, placeOf } from '../finding.ts';

/** From Python 3.11, the test's name is repeated after its class. The parameters of a subtest may follow. */
const HEADING = /^(?:FAIL|ERROR): (?<name>[\w.]+) \((?<owner>[\w.]+)\)/;
const END = /^(={70}|Ran \d+ tests? in .*|Std(out|err):)$/;
const RULE = /^-{70}$/;
const FRAME = /^ {2}File "(?<file>[^"]+)", line (?<line>\d+)/;
const NOT_LOADED = 'unittest.loader._FailedTest';

/** Python's own runner, which Django's is built on. */
export function unittest(lines: string[]): Finding[] {
  return blocksOf(lines, HEADING, END).flatMap(({ heading: { name = '', owner = '' }, body }) => {
    const lastFrame = body.findLastIndex((line) => FRAME.test(line));
    if (lastFrame === -1) return [];
    const after = body.slice(lastFrame).filter((line) => !RULE.test(line));
    const message = after.slice(after.findIndex((line) => /^\S/.test(line))).join('\n');
    if (owner.startsWith(NOT_LOADED)) return { ...placeInModule(body, name.split('.')), message };

    const module = owner.split('.');
    if (module.at(-1) === name) module.pop();
    const testCase = module.pop();
    return { test: `${testCase}.${name}`, ...placeInModule(body, module), message };
  });
}

/** A module is named from the folder where discovery starts, so its whole path is found in the traceback. */
function placeInModule(traceback: string[], module: string[]) {
  const ending = `${module.join('/')}.py`;
  const files = traceback.map((line) => placeOf(FRAME.exec(line)).file);
  const testFile = files.find((file) => file && isSameFile(file, ending));
  return placeInStack(traceback, FRAME, testFile);
}
