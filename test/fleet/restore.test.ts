import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { held } from '../support/model.ts';
import { scratch } from '../support/repository.ts';
import { attempts } from '../support/sample.ts';
import { setUpFleet } from './support.ts';

test('a coordinator that is restored from a backup and a fresh clone finishes the run that was under way', async () => {
  const gate = held(attempts.clean);
  const fleet = await setUpFleet({ script: { coder: [gate.reply, attempts.clean] } }, '--no-nightly');
  const { repo, home, place } = fleet;
  await fleet.worker();
  const id = await fleet.api.submit();
  await gate.reached;
  await fleet.cli('nightly', '--only', 'backup');
  gate.open();
  await fleet.api.settled(id);
  await fleet.api.kill('SIGKILL');

  const [newHome, clone] = [scratch(), scratch()];
  const [backup] = readdirSync(path.join(home, 'backups'));
  copyFileSync(path.join(home, 'backups', backup), path.join(newHome, 'burnish.db'));
  repo.git('clone', '--quiet', '--no-local', '--single-branch', '.', clone);
  copyFileSync(path.join(repo.root, 'burnish.json'), path.join(clone, 'burnish.json'));
  for (const lost of [home, repo.root]) rmSync(lost, { recursive: true });
  Object.assign(place, { cwd: clone, env: { ...place.env, BURNISH_HOME: newHome } });

  const api = await fleet.serve();
  expect(await api.settled(id)).toMatchObject({ status: 'succeeded', repo: clone, attempts: [{ accepted: true }] });
});
