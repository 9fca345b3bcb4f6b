import { describe, expect, it } from 'vitest';
import { folderWith } from '../test/support/unit.ts';
import { loadSettings } from './settings-file.ts';

const load = async (text: string | Buffer, name = 'burnish.json') => loadSettings(await folderWith({ [name]: text }));
const TEXT = '{\n"target": "café"\n}';

describe('burnish.json', () => {
  it('takes GitHub as it is usually written', async () => {
    expect((await load('{"delivery": {"to": "GitHub"}}')).delivery.to).toBe('github');
  });

  it.each(['', '// nothing yet', '{}'])('holding %j gives the defaults, as no file does', async (text) => {
    expect(await load(text)).toEqual(await loadSettings(await folderWith()));
  });

  it('changes only the keys that it names', async () => {
    expect(await load('{"limits": {"steps": 9}, "models": {"coder": "openai:m"}}')).toMatchObject({
      models: { coder: { name: 'openai:m' } },
      limits: { attempts: 4, steps: 9, costUsd: 5, dailyCostUsd: 50, minutes: 30, commandSeconds: 300 },
      duplicates: { threshold: 0.92 },
      sandbox: 'auto',
    });
  });

  it.each([
    ['a BOM and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, undefined],
    ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le'), undefined],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16(), undefined],
    ['comments and a trailing comma', '{ /* ours */ "target": "café", }', undefined],
    ['capitals in its name', TEXT, 'Burnish.JSON'],
  ])('may be saved with %s', async (_, text, name) => {
    expect((await load(text, name)).target).toBe('café');
  });

  it.each([
    ['{\n"target": "a"\n"sandbox": "none"}', 'comma expected on line 3'],
    ['{“target”: "a"}', 'invalid symbol (“) on line 1'],
    ['[]', 'expected object'],
    ['{"limts": {}}', 'unknown key "limts". Did you mean "limits"?'],
    ['{"limits": {"cost": 1}}', 'limits: unknown key "cost". Did you mean "costUsd"?'],
    ['{"limits": {"steps": 0, "attempts": "4"}}', /limits\.attempts: .* limits\.steps: /],
    ['{"checks": {"test": " "}}', 'checks.test: is empty'],
    ['{"rewards": {"penalty": 0.5}}', 'zero or negative'],
    ['{"duplicates": {"threshold": 92}}', 'duplicates.threshold'],
    ['{"models": {"coder": {"name": "m", "baseUrl": ""}}}', 'baseUrl: is empty'],
    ['{"models": {"coder": {"name": "m", "apiKeyEnv": "sk-1"}}}', 'not the key itself'],
  ])('holding %j is refused with the cause', async (text, reason) => {
    await expect(load(text)).rejects.toThrow(reason);
  });
});
