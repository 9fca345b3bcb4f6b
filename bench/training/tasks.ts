// Small requests, each with the Coder's faulty first attempt and its repair.
import { readFileSync } from 'node:fs';
import { runInThisContext } from 'node:vm';

/** The tests refuse the first and the last, and the linter the second. */
export const FAULTS = ['wrong logic', 'leftover logging', 'missing export'] as const;
type Fault = (typeof FAULTS)[number];

export interface Task {
  name: string;
  file: string;
  prompt: string;
  fault: Fault;
  faulty: string;
  repaired: string;
  example: { args: unknown[]; result: unknown };
}

/** Half of the faults are of logic. Of the rest, as many lengthen the patch as shorten it. */
const ROTATION: Fault[] = ['wrong logic', 'leftover logging', 'wrong logic', 'missing export'];

/** A line of tasks.txt holds a signature, its purpose, a right body, a wrong one, and arguments that tell them apart. */
export function readTasks(): Task[] {
  const lines = readFileSync(new URL('tasks.txt', import.meta.url), 'utf8');
  return lines
    .trim()
    .split('\n')
    .map((line, index) => toTask(line, ROTATION[index % ROTATION.length] ?? 'wrong logic'));
}

function toTask(line: string, fault: Fault): Task {
  const [signature = '', purpose = '', right = '', wrong = '', given = ''] = line.split(' :: ');
  const [name = '', firstParameter = ''] = signature.split(/[(,)]/);
  const define = (...statements: string[]) => `function ${signature} {\n  ${statements.join(';\n  ')};\n}\n`;
  const unexported = define(`return ${right}`);
  const faulty = {
    'wrong logic': `export ${define(`return ${wrong}`)}`,
    'leftover logging': `export ${define(`console.log(${firstParameter})`, `return ${right}`)}`,
    'missing export': unexported,
  }[fault];
  const file = `src/${name}.js`;
  return {
    name,
    file,
    prompt: `Add ${signature} in ${file}. It ${purpose}.`,
    fault,
    faulty,
    repaired: `export ${unexported}`,
    example: { args: JSON.parse(given), result: runInThisContext(`(${unexported})`)(...JSON.parse(given)) },
  };
}
