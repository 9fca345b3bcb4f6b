import { closeSync, existsSync, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import path from 'node:path';
import { outermostModules } from '../paths.ts';
import { findProgram } from '../shell/find-program.ts';
import { realPathOf } from './mounts.ts';
import { installationOf } from './toolchains.ts';

export interface Needs {
  /** Files and folders, where they really are. */
  paths: string[];
  /** The links on the way to them, each with the file at which it ends. */
  links: { at: string; to: string }[];
}

const SHEBANG_BYTES = 512;

/** What must be in view for these programs to run: the links to each, its interpreter, and their installations. */
export function neededBy(programs: string[], env: NodeJS.ProcessEnv, home: string): Needs {
  const needs: Needs = { paths: [], links: [] };
  const files = new Set(programs);
  // A set's iterator also visits what is added meanwhile.
  for (const file of files) {
    const to = realPathOf(file);
    if (!to) continue;
    const folder = realPathOf(path.dirname(file)) ?? path.dirname(file);
    const at = path.join(folder, path.basename(file));
    const isLink = lstatSync(at).isSymbolicLink();
    needs.paths.push(...installationAround(folder, home));
    if (isLink) {
      needs.links.push({ at: file, to }, { at, to });
      files.add(path.resolve(folder, readlinkSync(at)));
      continue;
    }
    const interpreter = interpreterOf(at, env);
    if (interpreter) files.add(interpreter);
    const isNodeScript = /\.[cm]?[jt]s$/.test(at) || path.basename(interpreter ?? '') === 'node';
    needs.paths.push(file, ...(isNodeScript ? packageAround(folder) : []));
  }
  return needs;
}

/** The outermost node_modules, which holds the dependencies too, or a prefix such as a virtual environment. */
function installationAround(folder: string, home: string): string[] {
  const modules = outermostModules(folder);
  const installation = modules ?? installationOf(folder, home);
  return modules || installation !== folder ? [installation] : [];
}

function packageAround(folder: string): string[] {
  if (folder === '/') return [];
  return existsSync(path.join(folder, 'package.json')) ? [folder] : packageAround(path.dirname(folder));
}

function interpreterOf(file: string, env: NodeJS.ProcessEnv): string | undefined {
  const [, program, argument] = /^#! *(\S+)(?: +(?:-S +)?(\S+))?/.exec(startOf(file)) ?? [];
  return program?.endsWith('/env') && argument ? findProgram(argument, env) : program;
}

/** An agent's program may be hundreds of megabytes. */
function startOf(file: string): string {
  try {
    const start = Buffer.alloc(SHEBANG_BYTES);
    const descriptor = openSync(file, 'r');
    const length = readSync(descriptor, start);
    closeSync(descriptor);
    return start.toString('utf8', 0, length);
  } catch {
    return '';
  }
}
