import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { setUp, totals } from '../support/burnish.ts';
import { held } from '../support/model.ts';
import { scratch } from '../support/repository.ts';
import { attempts, CHECKS } from '../support/sample.ts';

const DISK_BYTES = 32 * 1024 * 1024;
const EVENTUALLY = { timeout: 60_000 };
const REMEDY = expect.stringMatching(/is full.*Free some space/s);

/** Moves `folder` onto a small disk, in a mount namespace in which the rest of the test starts Burnish. */
async function onSmallDisk(folder) {
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} small "$PWD" && cp -a . "$PWD" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', mount], { cwd: folder });
  const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
  expect(String(said)).toBe('mounted\n');

  const node = process.execPath;
  const enter = `exec nsenter --target ${holder.pid} --user --mount --preserve-credentials env -C "$PWD" '${node}' "$@"`;
  process.execPath = path.join(scratch(), 'node');
  writeFileSync(process.execPath, `#!/bin/sh\n${enter}\n`, { mode: 0o755 });
  onTestFinished(() => {
    process.execPath = node;
    holder.kill();
  });

  const filler = `/proc/${holder.pid}/root${folder}/filler`;
  return {
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
  };
}

const heldUp = (api, id) =>
  expect.poll(() => api.get(`/v1/requests/${id}`), EVENTUALLY).toMatchObject({ status: 'running', reason: REMEDY });

test('with the data folder full, requests are refused with the remedy, and the run goes on once there is room', async () => {
  const coding = held(attempts.clean);
  const coder = [coding.reply, attempts.clean];
  const { serve, cli, home } = await setUp({ script: { coder }, settings: { sandbox: 'none' } });
  const disk = await onSmallDisk(home);
  const api = await serve();
  const id = await api.submit();
  await coding.reached;
  disk.fill();
  coding.open();

  await heldUp(api, id);
  expect(await api.post('/v1/requests', { prompt: 'x' })).toMatchObject({ status: 503, body: { detail: REMEDY } });
  expect(await cli('run', 'x')).toMatchObject({ code: 2, stderr: REMEDY });
  disk.free();
  expect(totals(await api.settled(id))).toEqual([1.7]);
  expect((await api.get('/v1/requests')).items).toHaveLength(1);
});

test("with the repository's disk full, the Coder never hears of git's failure", async () => {
  const coding = held(attempts.clean);
  const { serve, repo, model } = await setUp({ script: { coder: [coding.reply] }, settings: { sandbox: 'none' } });
  const disk = await onSmallDisk(repo.root);
  const api = await serve();
  const id = await api.submit();
  await coding.reached;
  disk.fill();
  coding.open();

  await heldUp(api, id);
  disk.free();
  expect(totals(await api.settled(id))).toEqual([1.7]);
  expect(model.requests.coder).toHaveLength(1);
});

test('a check that fails on a full disk is not held against the attempt, and the command says how to go on', async () => {
  const { cli, repo } = await setUp({ script: { coder: [attempts.clean] } });
  const flag = path.join(scratch(), 'filled');
  // Prints nothing, and the database has its own disk: only the free space gives the cause away.
  const fillOnce = `if [ -e src/profile.js ] && mkdir ${flag}; then cat /dev/zero > ${repo.root}/filler; exit 1; fi`;
  const checks = { ...CHECKS, test: `(${fillOnce}) 2>/dev/null && ${CHECKS.test}` };
  repo.save({ 'burnish.json': JSON.stringify({ checks, sandbox: 'none' }) });
  const disk = await onSmallDisk(repo.root);

  const stopped = await cli('run', 'Add profileUrl');
  expect(stopped).toMatchObject({ code: 2, stderr: REMEDY });
  disk.free();
  const [, id] = /burnish run --continue (\w+)/.exec(stopped.stderr);
  expect(totals((await cli('run', '--continue', id, '--json')).json)).toEqual([1.7]);
});
