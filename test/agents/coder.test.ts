import path from 'node:path';
import { expect, test } from 'vitest';
import { setUpServer, totals } from '../support/burnish.ts';
import { PROFILE, SLUGIFY_COPY } from '../support/sample.ts';
import { agentEndpoint } from './endpoint.ts';
import { installedAgent } from './install.ts';

const AGENT_KEY = 'key-of-the-agent-5120';

const AGENTS = [
  { preset: 'codex', program: 'codex', model: 'scripted' },
  { preset: 'claude-code', program: 'claude', model: 'claude-sonnet-4-5' },
  // It tries to install a package as it starts, and does without.
  {
    preset: 'opencode',
    program: 'opencode',
    model: 'anthropic/claude-sonnet-4-5',
    mayAskFor: ['registry.npmjs.org:443'],
  },
  {
    preset: 'aider',
    program: 'aider',
    model: 'openai/scripted',
    args: ['--edit-format', 'whole', '--model-metadata-file', 'models.json'],
  },
];

/** Aider would look an unknown model up on the web. */
const MODELS = JSON.stringify({ 'openai/scripted': { max_input_tokens: 100_000, litellm_provider: 'openai' } });

/** Only a prompt that holds the gate's feedback gets the repair. */
const changeFor = (request) =>
  /toHandle .* repeats slugify/.test(request)
    ? { file: 'src/profile.js', content: PROFILE, summary: 'Add profileUrl' }
    : { file: 'src/profile.js', content: SLUGIFY_COPY, summary: 'Add toHandle' };

test.for(AGENTS)('$preset writes a duplicate, and repairs it', async ({ program, mayAskFor = [], ...coder }) => {
  const endpoint = await agentEndpoint(changeFor);
  const { api, repo } = await setUpServer({
    files: { 'models.json': MODELS },
    env: {
      PATH: `${path.dirname(installedAgent(program))}:${process.env.PATH}`,
      BURNISH_MODEL: '',
      ANTHROPIC_API_KEY: AGENT_KEY,
      ANTHROPIC_BASE_URL: endpoint.url,
      OPENAI_API_KEY: AGENT_KEY,
      OPENAI_BASE_URL: `${endpoint.url}/v1`,
      HTTPS_PROXY: endpoint.url,
      NO_PROXY: '127.0.0.1',
    },
    settings: { coder, limits: { minutes: 4 } },
  });

  const run = await api.run();

  expect(run).toMatchObject({ status: 'succeeded', reason: null, usage: { outsideTurns: 2 } });
  expect(totals(run)).toEqual([0.7, 1.7]);
  expect(repo.git('show', '--name-only', '--format=%s', run.commit)).toBe('Add profileUrl\n\nsrc/profile.js');
  expect([...endpoint.keys]).toEqual([AGENT_KEY]);
  expect([...endpoint.refused].filter((host) => !mayAskFor.includes(host))).toEqual([]);
});
