import { cp } from 'node:fs/promises';
import { codeOf } from '../../../config/problem.ts';

/** Copies one of git's own files with its time, by which git tells whether an index may have missed a change. */
export async function copyIfPresent(source: string, destination: string): Promise<void> {
  try {
    await cp(source, destination, { preserveTimestamps: true });
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}
