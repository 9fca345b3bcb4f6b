import { expect, test } from 'vitest';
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
