import { expect, test } from 'vitest';
import { createScrub } from '../../config/secrets/scrub.ts';
import { harmlessOf } from './variables.ts';

test("beside the network, only switches and the tools' settings are given, whatever a secret is called", () => {
  const harmless = { HUSKY: '0', MODE: 'production', npm_config_registry: 'https://mirror.test/', PATH: '/opt/bin' };
  const secret = {
    LICENCE: 'Zm9vYmFy-17',
    DATABASE_URL: 'postgres://db.internal/prod',
    DB_PASSWORD: 'abc',
    SEED_PASS: 'swordfish',
    NODE_AUTH_TOKEN: 'x1',
    PIP_INDEX_URL: 'https://ci:Xk29fjq81Lm@mirror.test/simple',
  };
  const all = { ...harmless, ...secret };
  expect(harmlessOf(all, createScrub(all))).toEqual(harmless);
});
