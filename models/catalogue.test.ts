import { expect, test } from 'vitest';
import { contextTokensOf, costOf } from './catalogue.ts';

const USAGE = { inputTokens: 100_000, cachedTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

test.each([
  ['gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/openai', 0.125],
  ['anthropic/claude-sonnet-4.5', 'https://openrouter.ai/api/v1', 0.3],
  ['gpt-4o', 'http://localhost:4000/v1', 0.25],
  ['gpt-oss:20b', 'http://localhost:11434/v1', null],
  ['qwen3', 'http://localhost:11434/v1', null],
])('%s at %s has the list price of whoever serves it', async (name, baseUrl, cost) => {
  expect(await costOf({ provider: 'openai', name, baseUrl }, USAGE)).toEqual({ costUsd: cost && expect.closeTo(cost) });
});

const at = (name, baseUrl = 'http://localhost:4000/v1') => ({ provider: 'openai', name, baseUrl });

test.each([
  ['claude-opus-5-9', 'claude-opus-5-5'],
  ['anthropic/claude-sonnet-7', 'claude-sonnet-5-5'],
  ['us.anthropic.claude-haiku-6-20270301-v1:0', 'claude-haiku-5-5'],
  ['gpt-6.4-astra', 'gpt-6-astra'],
  ['gpt-7-mini', 'gpt-5.4-mini'],
  ['gemini-5-flash', 'gemini-3.8-flash'],
])('%s, which is not listed, is priced as %s', async (name, pricedAs) => {
  expect(await costOf(at(name), USAGE)).toEqual({ ...(await costOf(at(pricedAs), USAGE)), pricedAs });
});

test.each([
  [at('claude-haiku-4-5'), 200_000],
  [at('claude-opus-5-9'), 1_000_000],
  [at('gpt-5-mini'), 272_000],
  [at('gpt-7-sol'), 272_000],
  [at('gemini-2.5-pro'), 200_000],
  [at('deepseek-v4-pro', 'https://api.deepseek.com/v1'), 1_000_000],
  [at('deepseek-v4-pro'), 128_000],
  [{ ...at('claude-opus-5'), contextTokens: 9000 }, 9000],
])('%j has a window of %i', async (endpoint, tokens) => {
  expect(await contextTokensOf(endpoint)).toBe(tokens);
});
