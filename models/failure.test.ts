import { expect, test } from 'vitest';
import { serverError } from './errors.ts';
import { explainFailure } from './failure.ts';

test.each([
  ['UND_ERR_HEADERS_TIMEOUT', 'did not answer in time', { retries: 1, timedOut: true }],
  ['UND_ERR_BODY_TIMEOUT', 'did not answer in time', { retries: 1, timedOut: true }],
  ['UND_ERR_CONNECT_TIMEOUT', 'cannot be reached', { retries: 3 }],
  ['SELF_SIGNED_CERT_IN_CHAIN', 'NODE_EXTRA_CA_CERTS', { retries: 0 }],
])('a request that fails with %s says "%s"', (code, words, traits) => {
  const error = new TypeError('fetch failed', { cause: Object.assign(new Error('no'), { code }) });
  const failure = explainFailure(error, { provider: 'openai', name: 'x', baseUrl: 'https://localhost' }, String);
  expect(failure).toMatchObject({ message: expect.stringContaining(words), traits });
});

test.each([
  [400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens", /no longer fits/, 0],
  [400, 'Please reduce the length of the messages or completion.', /no longer fits/, 0],
  [400, 'Input is too long for requested model.', /no longer fits/, 0],
  [400, 'No tool output found for function call call_1.', /call_1\.\)\.$/, 0],
  [400, 'Not the same number of function calls and responses', /responses\)\.$/, 0],
  [400, { error: { code: 'tool_use_failed', message: 'Failed to call a function.' } }, /could not read a tool call/, 4],
  [401, 'Invalid access token for this workspace', /Check KEY\.$/, 0],
  [403, 'Country, region, or territory not supported', /may use x from this network/, 0],
  [403, 'Key limit exceeded (total limit)', /quota is spent/, 0],
  [403, 'x requires moderation. Your input was flagged for "harassment"', /refused to answer/, 0],
  [404, 'No endpoints found that support tool use', /can call tools/, 0],
  [429, 'Rate limit reached on requests per day (RPD). Please try again in 8.64s.', /busy/, 4],
  [429, 'Quota exceeded for metric: generate_requests_per_model_per_day. Please retry in 20s.', /quota is spent/, 0],
])('%i %j is explained by its cause', (status, body, words, retries) => {
  const endpoint = { provider: 'openai', name: 'x', baseUrl: 'https://localhost', apiKeyEnv: 'KEY' } as const;
  const { message, traits } = explainFailure(serverError(status, body), endpoint, String);
  expect([message, traits.retries]).toEqual([expect.stringMatching(words), retries]);
});
