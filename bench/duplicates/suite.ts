// The duplicate benchmark's corpora, and the peer that is measured on them.

import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { WORK } from '../support.ts';

const JSCPD_VERSION = '5.4.2';
/** The settings under which jscpd finds the most on this benchmark. */
const JSCPD_AT_ITS_BEST = ['--similarity=0.7', '-l', '1', '--min-nodes', '12', '-k', '100', '-z', '10mb'];

export function requireSuite(folder: string | undefined): string {
  if (folder && existsSync(path.join(folder, 'build.mjs'))) return path.resolve(folder);
  console.error('Give the folder of the duplicate benchmark, which holds build.mjs, score.mjs and the manifests.');
  return process.exit(2);
}

/** Builds a manifest's repository once. `main` holds the corpus, and `change` adds the probes. */
export function corpus(suite: string, manifest: string): { repo: string; labels: string } {
  const folder = path.join(WORK, path.parse(manifest).name);
  const labels = path.join(folder, 'labels.json');
  if (!existsSync(labels)) {
    rmSync(folder, { recursive: true, force: true });
    execFileSync(process.execPath, [path.join(suite, 'build.mjs'), path.resolve(suite, manifest), folder], {
      stdio: ['ignore', 2, 2],
    });
  }
  return { repo: path.join(folder, 'repo'), labels };
}

/** The command that scans `folder` with jscpd, which is installed on first use. */
export function jscpd(folder: string, ...options: string[]): string[] {
  const prefix = path.join(WORK, `jscpd-${JSCPD_VERSION}`);
  const program = path.join(prefix, 'node_modules', '.bin', 'jscpd');
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', prefix, `jscpd@${JSCPD_VERSION}`], { stdio: ['ignore', 2, 2] });
  return [program, ...JSCPD_AT_ITS_BEST, ...options, folder];
}
