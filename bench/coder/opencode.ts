import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { scratchFolder } from '../support.ts';
import type { Call, Play, ScriptedModel } from './scripted-model.ts';
import type { Action } from './workload.ts';

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];

/** One `opencode run` of the same actions. Its snapshots, formatters and language servers are off, which favours it. */
export async function runOpencode(
  program: string,
  { repo, model, actions }: { repo: string; model: ScriptedModel; actions: Action[] },
): Promise<{ play: Play; megabytes: number; version: string }> {
  const play = model.add(actions.map((action) => toCall(repo, action)));
  const home = scratchFolder();
  const env = opencodeEnvironment({ repo, home, model });

  const report = path.join(home, 'time');
  const child = spawn('time', ['-f', '%M', '-o', report, program, 'run', `Add the comments of ${play.tag}`], {
    cwd: repo,
    env,
    stdio: 'ignore',
  });
  await once(child, 'exit');
  const edited = execFileSync('git', ['-C', repo, 'diff', '--name-only'], { encoding: 'utf8' }).match(/\n/g)?.length;
  if (edited !== actions.filter(({ kind }) => kind === 'edit').length)
    throw new Error('opencode did not make every edit.');
  const version = execFileSync(program, ['--version'], { env, encoding: 'utf8' }).trim();
  return { play, megabytes: Number(readFileSync(report, 'utf8')) / 1024, version };
}

/** Keeps opencode to the scripted model. `more` is added to its configuration. */
export function opencodeEnvironment(
  { repo, home, model }: { repo: string; home: string; model: ScriptedModel },
  more: object = {},
): NodeJS.ProcessEnv {
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${model.url}/v1` },
    models: { scripted: { limit: { context: 1_000_000, output: 8000 } } },
  };
  const config = {
    provider: { local: provider },
    model: 'local/scripted',
    snapshot: false,
    formatter: false,
    lsp: false,
    ...more,
  };
  return {
    PATH: `${path.dirname(rgPath)}:${process.env.PATH}`,
    HOME: home,
    PWD: repo,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, enabled_providers: ['local'], share: 'disabled' }),
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, 'true'])),
    // Whatever else it would fetch goes to the scripted model, which refuses it.
    HTTPS_PROXY: model.url,
    npm_config_registry: model.url,
  };
}

function toCall(repo: string, action: Action): Call {
  if (action.kind === 'grep') return ['grep', { pattern: action.query }];
  const filePath = path.join(repo, action.file);
  if (action.kind === 'read') return ['read', { filePath }];
  return ['edit', { filePath, oldString: action.old, newString: action.new }];
}
