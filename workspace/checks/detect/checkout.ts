import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { Problem } from '../../../config/problem.ts';
import { readTextFile } from '../../../config/text-file.ts';
import { gitIn, splitRecords } from '../../git/git.ts';

/** A read-only view of the user's checkout. Paths are relative to its root. */
export interface Checkout {
  /** Tracked files, and the entries of the few folders that matter before a first commit. */
  files: string[];
  has(file: string): boolean;
  /** Whether a worktree that has `manifest` will have `file` too. An ignored lockfile stays behind. */
  hasBeside(manifest: string, file: string): boolean;
  text(file: string): Promise<string | undefined>;
  /** Reads a JSON or TOML manifest; undefined when there is none. */
  manifest<T>(file: string, shape: z.ZodType<T>): Promise<T | undefined>;
}

const LISTED_FOLDERS = ['', 'test', 'tests', 'requirements'];

export async function openCheckout(root: string): Promise<Checkout> {
  const tracked = new Set(await trackedFiles(root));
  const listed = await Promise.all(LISTED_FOLDERS.map((folder) => entriesOf(root, folder)));
  const has = (file: string) => existsSync(path.join(root, file));
  const text = (file: string) => readTextFile(path.join(root, file));
  return {
    files: [...new Set([...tracked, ...listed.flat()])].sort(),
    has,
    hasBeside: (manifest, file) => has(file) && (tracked.has(file) || !tracked.has(manifest)),
    text,
    async manifest(file, shape) {
      const source = await text(file);
      return source === undefined ? undefined : parseManifest(file, source, shape);
    },
  };
}

async function trackedFiles(root: string): Promise<string[]> {
  // A folder that is not a repository yet still has checks to detect.
  return splitRecords((await gitIn(root).probe(['ls-files', '-z'])) ?? '');
}

async function entriesOf(root: string, folder: string): Promise<string[]> {
  const names = await readdir(path.join(root, folder)).catch(() => []);
  return names.map((name) => path.posix.join(folder, name));
}

function parseManifest<T>(file: string, source: string, shape: z.ZodType<T>): T {
  try {
    return shape.parse(file.endsWith('.json') ? JSON.parse(source) : parseToml(source));
  } catch (error) {
    const remedy = 'Correct it, or name the commands under "checks" in burnish.json.';
    throw new Problem('invalid', `${file} is malformed (${whatIsWrong(error as Error)}). ${remedy}`);
  }
}

function whatIsWrong(error: Error): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  if (issue) return `${issue.path.join('.') || 'top level'}: ${issue.message}`;
  return error.message.split('\n', 1).join('');
}
