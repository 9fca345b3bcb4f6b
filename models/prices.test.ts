import { expect, test } from 'vitest';
import { costOf } from './prices.ts';

const USAGE = { inputTokens: 100_000, cachedTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

test.each([
  ['gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/openai', 0.125],
  ['anthropic/claude-sonnet-4.5', 'https://openrouter.ai/api/v1', 0.3],
  ['gpt-4o', 'http://localhost:4000/v1', 0.25],
  ['qwen3', 'http://localhost:11434/v1', null],
])('%s at %s has the list price of whoever serves it', async (name, baseUrl, cost) => {
  expect(await costOf({ provider: 'openai', name, baseUrl }, USAGE)).toEqual(cost && expect.closeTo(cost));
});
