import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../config/package-file.ts';
import { Settings } from '../../config/settings.ts';
import { settingsKeys } from './keys.ts';
import { PAGE, withReference } from './reference.ts';

const page = readFileSync(PAGE, 'utf8');

test('every setting has a description', () => {
  const bare = settingsKeys().flatMap(({ path, meaning }) => (meaning ? [] : path));
  expect(bare, 'Give these a .describe() in config/, then run `npm run docs:settings`').toEqual([]);
});

test('the reference is what the schema gives today', () => {
  expect(page, 'docs/settings.md is stale. Run `npm run docs:settings`').toBe(withReference(page));
  const homeless = Object.keys(Settings.shape).filter((key) => !page.includes(`| \`${key}\``));
  expect(homeless, 'Give these a topic in dev/settings/reference.ts').toEqual([]);
});

test('nested keys have their type and default, and what all models share is listed once', () => {
  const keys = Object.fromEntries(settingsKeys().map((key) => [key.path, key]));
  expect(keys['checks.services[].readySeconds']).toMatchObject({ type: 'number', default: 60 });
  expect(keys['mcpServers.NAME.args']).toMatchObject({ type: 'list of strings', isRequired: false });
  expect(keys['delivery.to']).toMatchObject({ type: '`branch`, `remote`, `github`', default: 'branch' });
  expect(keys['models.*.price.input'].isRequired).toBe(true);
  expect(keys['models.escalate.afterAttempts'].default).toBe(2);
  expect(keys['models.escalate.baseUrl']).toBeUndefined();
});

test('every variable that the code reads by name is on the page', () => {
  const folders = 'agents api cli config evals graph library memory models rewards scripts store workspace'.split(' ');
  const names = folders.flatMap((folder) =>
    readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .flatMap((file) => readFileSync(packageFile(folder, file), 'utf8').match(/(?<=\benv\.)[A-Z_]{2,}\b/g) ?? []),
  );
  expect(names).toContain('BURNISH_HOME');
  const missing = [...new Set(names)].filter((name) => !page.includes(`\`${name}\``));
  expect(missing, 'Add these under Environment in docs/settings.md').toEqual([]);
});
