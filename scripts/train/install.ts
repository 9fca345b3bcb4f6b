import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { readTextFile, writeWhole } from '../../config/text-file.ts';
import { withLock } from '../../store/locks/file-lock.ts';
import { findProgram } from '../../workspace/shell/find-program.ts';
import { digestOf } from './digest.ts';
import { installingEnvironment } from './environment.ts';
import { runProgram, type Surroundings, TRAINER_FOLDER } from './program.ts';

export const REQUIREMENTS = path.join(TRAINER_FOLDER, 'requirements.txt');
/** Proves the install, and compiles what the trainer needs, which is a third of what an installer would compile. */
const FIRST_IMPORT = 'import peft; from trl import DPOTrainer, KTOTrainer, SFTTrainer';
const REMEDY = `Training needs uv, or Python 3.11 or later with venv, and 6 GB of disk. Or install ${REQUIREMENTS} yourself, and name that interpreter by --python or BURNISH_PYTHON.`;

/** Gives the interpreter of a virtual environment in `folder`, which is made anew whenever the requirements change. */
export async function installPython(folder: string, requirements: string[], around: Surroundings): Promise<string> {
  const python = path.join(folder, 'bin', 'python');
  const stamp = path.join(folder, 'installed');
  const wanted = await digestOf(requirements);
  await mkdir(path.dirname(folder), { recursive: true });
  const install = async () => {
    if (existsSync(python) && (await readTextFile(stamp)) === wanted) return python;
    const commands = installCommands({ folder, python, requirements }, around.env);
    around.log(`Installing the trainer in ${folder}. This is done once, and downloads several gigabytes.`);
    await rm(folder, { recursive: true, force: true });
    const call = { ...around, env: installingEnvironment(around.env), remedy: REMEDY };
    for (const [program, ...args] of [...commands, [python, '-c', FIRST_IMPORT]] as const)
      await runProgram(program, args, call);
    // Written last, so that an install that was cut short is not taken for a whole one.
    await writeWhole(stamp, wanted);
    return python;
  };
  return withLock(`${folder}.lock`, install, { signal: around.signal, pollMs: 200 });
}

function installCommands(
  { folder, python, requirements }: { folder: string; python: string; requirements: string[] },
  env: NodeJS.ProcessEnv,
): [string, ...string[]][] {
  const packages = requirements.flatMap((file) => ['--requirement', file]);
  const uv = findProgram('uv', env);
  if (uv) {
    return [
      [uv, 'venv', '--quiet', '--python', '>=3.11', folder],
      [uv, 'pip', 'install', '--quiet', '--python', python, ...packages],
    ];
  }
  const system = findProgram('python3', env);
  if (!system) throw new Problem('unavailable', `Neither uv nor python3 is on the PATH. ${REMEDY}`);
  return [
    [system, '-m', 'venv', folder],
    [python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--no-compile', ...packages],
  ];
}
