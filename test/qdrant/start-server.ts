import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

/** Starts server.py. `root` is the project's folder. */
export async function startServer(root: string) {
  const python = installEngine(root);
  const folder = mkdtempSync(path.join(tmpdir(), 'burnish-qdrant-'));
  const key = randomUUID();
  const child = spawn(python, ['-B', path.join(root, 'test/qdrant/server.py'), folder, key], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');

  async function stop(): Promise<void> {
    child.stdin.end();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  for await (const url of createInterface({ input: child.stdout })) return { url, key, stop };
  await stop();
  throw new Error('The Qdrant test server did not start. Its error is above.');
}

/** Returns the Python that has the engine. */
function installEngine(root: string): string {
  const venv = path.join(root, 'node_modules/.cache/qdrant-venv');
  const python = path.join(venv, 'bin/python');
  const wanted = path.join(root, 'test/qdrant/requirements.txt');
  const installed = path.join(venv, 'requirements.txt');
  if (existsSync(python) && existsSync(installed) && readFileSync(installed).equals(readFileSync(wanted)))
    return python;

  try {
    execFileSync('python3', ['-m', 'venv', '--clear', venv], { stdio: 'inherit' });
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '-r', wanted], {
      stdio: 'inherit',
    });
  } catch (cause) {
    const remedy = 'Install Python 3.10 or later with venv, or set QDRANT_TEST_URL to a server.';
    throw new Error(`Qdrant's engine could not be installed. ${remedy}`, { cause });
  }
  copyFileSync(wanted, installed);
  return python;
}
