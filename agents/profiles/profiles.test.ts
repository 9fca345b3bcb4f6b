import { describe, expect, it } from 'vitest';
import { Settings } from '../../config/settings.ts';
import { chooseModels } from './profiles.ts';

const coderWith = (coder: unknown, profiles = {}) =>
  chooseModels(Settings.parse({ models: { coder }, profiles }), { OPENAI_BASE_URL: 'http://localhost/v1' }).coder;

describe('a profile', () => {
  it.each([
    ['anthropic/Claude-Sonnet-4-5', 'claude', 'str_replace'],
    ['gpt-5-mini', 'gpt-5', 'edit_patch'],
    ['gpt-5', 'gpt-5', 'edit_patch'],
    ['openai/gpt-6.2-astra', 'gpt-5', 'edit_patch'],
    ['gpt-35-turbo', 'gpt', 'edit_patch'],
    ['gpt-5.3-chat-latest', 'gpt', 'edit_patch'],
    ['gpt-4o', 'gpt', 'edit_patch'],
    ['o3', 'o-series', 'edit_patch'],
    ['qwen3-coder:30b', 'open-weights', 'str_replace'],
    ['unheard-of', 'default', 'str_replace'],
  ])('for %s is %s, which offers %s and sets no sampling', (model, name, editFormat) => {
    const { profile } = coderWith(model);
    expect(profile).toMatchObject({ name, editFormat });
    expect(profile.sampling).toBeUndefined();
  });

  it("of the team's comes before the built-in ones, and yields to a model's own window and price", () => {
    const price = { input: 1, output: 2 };
    const profiles = { Ours: { match: 'gpt-*', contextTokens: 9000, price } };
    expect(coderWith('gpt-4o', profiles)).toMatchObject({
      profile: { name: 'ours' },
      endpoint: { contextTokens: 9000, price },
    });
    expect(coderWith({ name: 'gpt-4o', contextTokens: 5000 }, profiles).endpoint).toMatchObject({
      contextTokens: 5000,
      price,
    });
  });

  it('that is built in keeps what the settings do not change, under another hash', () => {
    const { profile } = coderWith('claude-x', { claude: { sampling: { temperature: 1 } } });
    expect(profile).toMatchObject({ name: 'claude', editFormat: 'str_replace', sampling: { temperature: 1 } });
    expect(profile.hash).not.toBe(coderWith('claude-x').profile.hash);
  });

  it('can be named by a model, and a wrong name is refused with the nearest', () => {
    expect(coderWith({ name: 'tuned', profile: 'GPT' }).profile.name).toBe('gpt');
    expect(coderWith({ name: 'tuned', profile: 'trial' }, { trial: {} }).profile.name).toBe('trial');
    expect(() => coderWith({ name: 'tuned', profile: 'claud' })).toThrow('Did you mean "claude"?');
  });
});
