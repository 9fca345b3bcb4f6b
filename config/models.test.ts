import { describe, expect, it } from 'vitest';
import { resolveEndpoint, resolveModels } from './models.ts';
import { Settings } from './settings.ts';

const LOCAL = 'http://localhost:11434/v1';
const KEYS = { OPENAI_API_KEY: ' open\n', ANTHROPIC_API_KEY: 'anthro', OWN: 'own' };

describe('the roles', () => {
  const settings = Settings.parse({ models: { coder: 'openai:a', reviewer: 'anthropic:b' } });
  const names = (env: object) => Object.values(resolveModels(settings, { ...KEYS, ...env })).map(({ name }) => name);

  it("fall back to the Coder's model", () => expect(names({ BURNISH_MODEL: ' ' })).toEqual(['a', 'b', 'a']));
  it('all follow BURNISH_MODEL', () => expect(names({ BURNISH_MODEL: 'openai:c' })).toEqual(['c', 'c', 'c']));
  it('need a model', () => expect(() => resolveModels(Settings.parse({}), KEYS)).toThrow('Set BURNISH_MODEL'));
});

describe('a model', () => {
  it.each([
    ["gets its provider's key, trimmed", { name: 'OpenAI:m' }, KEYS, { provider: 'openai', name: 'm', apiKey: 'open' }],
    [
      'on a local server needs no key',
      { name: 'q:7b' },
      { OPENAI_BASE_URL: `${LOCAL}/` },
      { name: 'q:7b', baseUrl: LOCAL },
    ],
    ['with its own server never gets the hosted key', { name: 'm', baseUrl: LOCAL }, KEYS, { apiKey: undefined }],
    ['gets the key named beside it', { name: 'm', baseUrl: LOCAL, apiKeyEnv: 'OWN' }, KEYS, { apiKey: 'own' }],
  ])('%s', (_, setting, env, endpoint) => {
    expect(resolveEndpoint(setting, env)).toMatchObject(endpoint);
  });

  it.each([
    [{ name: 'anthropic:m' }, {}, 'Set ANTHROPIC_API_KEY'],
    [{ name: 'm', baseUrl: LOCAL, apiKeyEnv: 'OWN' }, {}, 'Set OWN'],
    [{ name: 'm' }, { ...KEYS, OPENAI_BASE_URL: ' ' }, 'names no provider'],
    [{ name: 'm' }, { OPENAI_BASE_URL: 'localhost:11434' }, 'OPENAI_BASE_URL is not a URL'],
    [{ name: 'm', baseUrl: 'http://me:pw@localhost/v1' }, {}, 'The baseUrl of m holds a user or a password'],
  ])('set as %j with %j is refused: %s', (setting, env, reason) => {
    expect(() => resolveEndpoint(setting, env)).toThrow(reason);
  });
});
