import { expect, it } from 'vitest';
import { commandEnvironment } from './environment.ts';

it('a command gets what toolchains need', () => {
  const env = { PATH: '/bin:/opt/node@20/bin', USER: 'me@corp', LC_ALL: 'C', HTTP_PROXY: 'http://proxy:3128' };
  expect(commandEnvironment(env)).toMatchObject(env);
});

it.each([
  ['OPENAI_API_KEY', 'canary'],
  ['LC_TOKEN', 'canary'],
  ['NODE_OPTIONS', '--title=canary'],
  ['EDITOR', 'canary'],
  ['PIP_INDEX_URL', 'https://canary@index/simple'],
  ['HTTPS_PROXY', 'me:canary@proxy:3128'],
])('a command does not get %s=%s', (name, value) => {
  expect(JSON.stringify(commandEnvironment({ [name]: value }))).not.toContain('canary');
});
