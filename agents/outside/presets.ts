import type { PresetName } from '../../config/sections/coder.ts';

interface Situation {
  /** The variables that the agent is given. */
  given: Record<string, string>;
  /** False where there is no sandbox, and nobody has said that any command may run. */
  mayRunAnything: boolean;
}

/** How to start one agent so that it asks nothing, updates nothing and reports nothing home. */
export interface Preset {
  program: string;
  install: string;
  /** The keys that it can work with, each followed by the variables that name that key's server. */
  keys: [key: string, ...server: string[]][];
  args(situation: Situation): string[];
  variables(situation: Situation): Record<string, string>;
}

const words = (line: string) => line.split(' ');

const ANTHROPIC: Preset['keys'][number] = ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'];
const OPENAI: Preset['keys'][number] = ['OPENAI_API_KEY', 'OPENAI_BASE_URL'];
const ANY_PROVIDER: Preset['keys'] = [ANTHROPIC, OPENAI, ['OPENROUTER_API_KEY'], ['GEMINI_API_KEY']];

export const PRESETS: Record<PresetName, Preset> = {
  'claude-code': {
    program: 'claude',
    install: 'npm install --global @anthropic-ai/claude-code',
    keys: [ANTHROPIC, ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL'], ['CLAUDE_CODE_OAUTH_TOKEN']],
    args: ({ mayRunAnything }) => [
      ...(mayRunAnything ? words('--allowedTools Bash') : []),
      ...words('--print --permission-mode acceptEdits --no-session-persistence'),
    ],
    variables: () => ({ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' }),
  },

  codex: {
    program: 'codex',
    install: 'npm install --global @openai/codex',
    keys: [['CODEX_API_KEY', 'OPENAI_BASE_URL'], OPENAI],
    args: ({ given, mayRunAnything }) => [
      ...words('exec --ephemeral --color never --disable plugins --disable apps'),
      ...words('-c analytics.enabled=false -c check_for_update_on_startup=false'),
      // Its own sandbox cannot start inside another.
      ...['--sandbox', mayRunAnything ? 'danger-full-access' : 'workspace-write'],
      ...(given.OPENAI_BASE_URL ? codexServer(given.OPENAI_BASE_URL) : []),
    ],
    variables({ given }): Record<string, string> {
      const key = given.CODEX_API_KEY ?? given.OPENAI_API_KEY;
      return key ? { CODEX_API_KEY: key } : {};
    },
  },

  opencode: {
    program: 'opencode',
    install: 'npm install --global opencode-ai',
    keys: [ANTHROPIC, OPENAI, ['OPENROUTER_API_KEY'], ['OPENCODE_API_KEY']],
    // With a title, it spends no call on making one.
    args: () => words('run --title Burnish'),
    variables: ({ given, mayRunAnything }) => ({
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_PERMISSION: JSON.stringify(
        mayRunAnything ? { '*': 'allow' } : { bash: 'deny', external_directory: 'deny' },
      ),
      // Anthropic's own clients add the version to this URL, and opencode's does not.
      ...(given.ANTHROPIC_BASE_URL && { ANTHROPIC_BASE_URL: given.ANTHROPIC_BASE_URL.replace(/(\/v1)?\/*$/, '/v1') }),
    }),
  },

  aider: {
    program: 'aider',
    install: 'pipx install aider-chat',
    keys: ANY_PROVIDER,
    args: () => [
      ...words('--message-file {promptFile} --yes-always --no-auto-commits --no-dirty-commits --no-gitignore'),
      ...words('--no-auto-lint --no-suggest-shell-commands --no-detect-urls --no-pretty --no-stream --no-fancy-input'),
      ...words('--no-check-update --no-analytics --no-show-release-notes --no-show-model-warnings'),
    ],
    variables: () => ({ LITELLM_LOCAL_MODEL_COST_MAP: 'True' }),
  },
};

/** Codex reads no server from the environment. */
function codexServer(url: string): string[] {
  const provider = `{ name = "gateway", base_url = ${JSON.stringify(url)}, env_key = "CODEX_API_KEY" }`;
  return ['-c', 'model_provider="gateway"', '-c', `model_providers.gateway=${provider}`];
}
