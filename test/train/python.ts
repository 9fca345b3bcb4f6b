import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { packageFile } from '../../config/package-file.ts';
import { TRAINER_FOLDER, trainingEnvironment } from '../../scripts/train/python.ts';
import { scratch } from '../support/repository.ts';

/** The tests run side by side, and download nothing. */
export const MODEST = { OMP_NUM_THREADS: '1', HF_HUB_OFFLINE: '1' };

/** Runs Python at the project's root. A failure carries all that it printed. */
export function python(args, more = {}) {
  const env = {
    ...trainingEnvironment(process.env),
    ...MODEST,
    HF_HOME: scratch(),
    PYTHONPATH: [TRAINER_FOLDER, packageFile('clients', 'python')].join(path.delimiter),
    ...more,
  };
  return promisify(execFile)(inject('python'), args, { cwd: packageFile(), env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}
