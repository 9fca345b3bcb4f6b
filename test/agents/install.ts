// Real coding agents from the registries, at pinned versions. TEST_AGENTS names a folder that has them already.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const FROM_NPM = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.3',
  opencode: 'opencode-ai@1.19.5',
};
const AIDER = 'aider-chat==0.86.2';
const CACHE = fileURLToPath(new URL('../../node_modules/.cache/agents', import.meta.url));

/** The path of `claude`, `codex`, `opencode` or `aider`, which is installed at its first use. */
export function installedAgent(name) {
  const folder = process.env.TEST_AGENTS ?? path.join(CACHE, (FROM_NPM[name] ?? AIDER).replace(/[^\w.]+/g, '-'));
  const program = path.join(folder, name === 'aider' ? 'aider/bin' : 'node_modules/.bin', name);
  if (existsSync(program)) return program;
  if (process.env.TEST_AGENTS) throw new Error(`${program} is missing. Install it, or unset TEST_AGENTS.`);

  const run = (file, ...args) => execFileSync(file, args, { stdio: 'inherit' });
  if (name === 'aider') {
    run('python3', '-m', 'venv', path.join(folder, 'aider'));
    run(path.join(folder, 'aider/bin/pip'), 'install', '--quiet', AIDER);
  } else {
    run('npm', 'install', '--no-audit', '--no-fund', '--prefix', folder, FROM_NPM[name]);
  }
  return program;
}
