// Finds bubblewrap and Postgres, and installs pnpm.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { findProgram } from '../../workspace/shell/find-program.ts';

const PNPM = process.env.TEST_PNPM ?? '10.34.10';
/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';

export default function setup(project) {
  chooseIsolation({ sandbox: 'required' }, process.env);

  const tools = path.join(project.config.root, 'node_modules/.cache', `pnpm-${PNPM}`);
  const bin = path.join(tools, 'node_modules/.bin');
  if (!existsSync(bin)) execFileSync('npm', ['install', '--prefix', tools, `pnpm@${PNPM}`], { stdio: 'inherit' });

  const servers = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => path.join(DEBIAN, version, 'bin')) : [];
  process.env.PATH = [bin, ...servers.slice(-1), process.env.PATH].join(':');
  if (!findProgram('initdb', process.env)) throw new Error('These tests need a Postgres server. Install postgresql.');
}
