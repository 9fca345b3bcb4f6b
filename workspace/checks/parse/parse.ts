import { pathToFileURL } from 'node:url';
import type { Failure } from '../../../store/shapes/check.ts';
import type { Finding, Format } from './finding.ts';
import { biome } from './linters/biome.ts';
import { eslint } from './linters/eslint.ts';
import { formatters } from './linters/formatters.ts';
import { mypy } from './linters/mypy.ts';
import { oneLine } from './linters/one-line.ts';
import { ruff } from './linters/ruff.ts';
import { rustc } from './linters/rustc.ts';
import { tsc } from './linters/tsc.ts';
import { shorten, withoutLineNumbers } from './message.ts';
import { cargoTest } from './runners/cargo-test.ts';
import { goTest } from './runners/go-test.ts';
import { jest } from './runners/jest.ts';
import { mocha } from './runners/mocha.ts';
import { nodeSpec, nodeTap } from './runners/node-test.ts';
import { pytest } from './runners/pytest.ts';
import { vitest } from './runners/vitest.ts';

const LINTERS: Format[] = [tsc, eslint, biome, ruff, mypy, rustc, formatters, oneLine];
const RUNNERS: Format[] = [vitest, jest, nodeTap, nodeSpec, mocha, pytest, goTest, cargoTest];

/** Bounds the work of every pattern, whatever a test prints. */
const MAX_LINE_LENGTH = 2000;

/**
 * Reads the failures out of a command's ordinary output. Every format sees all of it, as one script may call several
 * tools. `root` is the absolute path at which the command ran.
 */
export function parseFailures(output: string, root: string): Failure[] {
  const lines = withoutRoot(output, root)
    .split(/\r\n?|\n/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
  const violations = LINTERS.flatMap((format) => format(lines));
  const stable = violations.map((finding) => ({ ...finding, message: withoutLineNumbers(finding.message) }));

  const failures = new Map<string, Failure>();
  for (const finding of [...stable, ...RUNNERS.flatMap((format) => format(lines))]) {
    const failure = failureOf(finding);
    failures.set(JSON.stringify([failure, finding.column]), failure);
  }
  return [...failures.values()];
}

/** Done to the whole text, since messages name files too, and must read the same from any worktree. */
function withoutRoot(output: string, root: string): string {
  const folder = root.replace(/\/+$/, '');
  if (folder === '') return output;
  // macOS reaches its temporary folders through links into /private.
  const spellings = [folder, `/private${folder}`].flatMap((path) => [pathToFileURL(path).href, path]);
  const anySpelling = spellings.map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
  return output.replace(new RegExp(`(?<![\\w.-])(?:${anySpelling})/`, 'g'), '');
}

function failureOf({ test, file, line, rule, message }: Finding): Failure {
  return {
    ...(test && { test }),
    ...(file && { file: file.replace(/^\.\//, '') }),
    ...(line && Number.isSafeInteger(line) && { line }),
    ...(rule && { rule }),
    message: shorten(message) || 'Failed',
  };
}
