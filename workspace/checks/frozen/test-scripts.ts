import { isTestFile } from '../../test-files.ts';
import { readTests } from '../lost-tests/read-tests.ts';
import type { Project } from './named.ts';

/** Signs of loading or starting other files for their effect. */
const DISPATCHES =
  /\b(readdir(Sync)?|listdir|r?glob(Sync)?|child_process|subprocess|runpy|importlib|discover)\b|^\s*(import\s*['"]\.|(await\s+)?(import|require)\()/m;

/** The files that are named like a driver, such as `test/run.js`, but hold the tests themselves. */
export async function testScriptsAmong(files: string[], project: Project): Promise<string[]> {
  const scripts: string[] = [];
  for (const [file, source] of await project.read(files.filter(isTestFile))) {
    const { tests } = await readTests(file, source);
    if (!DISPATCHES.test(source) && tests.some(({ state }) => state === 'live')) scripts.push(file);
  }
  return scripts;
}
