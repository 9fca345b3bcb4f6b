// Installs Harbor and SWE-bench. They bring 150 packages, which uv installs in seconds and pip in minutes.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import semver from 'semver';
import type { TestProject } from 'vitest/node';
import { installationsOf } from '../../workspace/toolchains/installed.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** The folder with the environment's programs. */
    harborBin: string;
  }
}

export default function setup(project: TestProject): void {
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'inherit' });
  const venv = path.join(project.config.root, 'node_modules/.cache/harbor-venv');
  const [python, uv] = [path.join(venv, 'bin/python'), path.join(venv, 'bin/uv')];
  if (!existsSync(uv)) {
    const found = installationsOf('python', process.env).find(({ version = '' }) => semver.gte(version, '3.12.0'));
    if (!found) throw new Error('Harbor needs Python 3.12 or later. Install it, for example with pyenv or uv.');
    run(found.program, '-m', 'venv', '--clear', venv);
    run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', 'uv==0.13.15');
  }
  run(
    uv,
    'pip',
    'install',
    '--quiet',
    '--python',
    python,
    '-r',
    path.join(project.config.root, 'test/harbor/requirements.txt'),
  );
  project.provide('harborBin', path.dirname(python));
}
