import { expect, onTestFinished, test, vi } from 'vitest';
import { explainFailure } from './failure.ts';

test('a server that cannot be reached while a proxy is passed over says how to use the proxy', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const error = Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' });
  const explain = () => explainFailure(error, { provider: 'openai', name: 'x', baseUrl: 'https://localhost' }, String);

  vi.stubEnv('HTTPS_PROXY', 'http://localhost:3128');
  vi.stubEnv('NODE_USE_ENV_PROXY', '');
  expect(explain().message).toContain('NODE_USE_ENV_PROXY=1');
  vi.stubEnv('NODE_USE_ENV_PROXY', '1');
  expect(explain().message).not.toContain('proxy');
});
