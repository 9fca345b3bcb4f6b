import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { createScrub } from '../../config/secrets/scrub.ts';
import { isRunning } from '../../test/support/processes.ts';
import { folderWith, shellWith } from '../../test/support/unit.ts';

const PATIENCE = { timeout: 30_000 };

async function expectEnded(pid: string) {
  expect(pid).toMatch(/^\d+\n?$/);
  await expect.poll(() => isRunning(Number(pid)), PATIENCE).toBe(false);
}

describe('a command', () => {
  it('gives its status, and both streams in order without colours', async () => {
    const shell = await shellWith();
    const result = await shell(String.raw`echo 'a "b"'; printf '\033[31mc\033[0m\n' >&2; echo d; exit 3`);
    expect(result).toEqual({ exitCode: 3, timedOut: false, output: 'a "b"\nc\nd', outputBytes: 19 });
  });

  it('has no input and no terminal, and is told that nobody is there', async () => {
    const shell = await shellWith();
    expect((await shell('cat; test -t 1 || echo $CI $GIT_EDITOR $GIT_PAGER')).output).toBe('true true cat');
  });

  it('can write to /dev/stderr, and clear up with `kill 0`', async () => {
    const shell = await shellWith();
    const result = await shell('echo a > /dev/stderr; trap "" TERM; kill 0; echo b');
    expect(result).toMatchObject({ exitCode: 0, output: 'a\nb' });
  });

  it("is not held up by the user's editor or pager", async () => {
    const hanging = { EDITOR: 'sleep 600;', VISUAL: 'sleep 600;', PAGER: 'sleep 600', GIT_EDITOR: 'sleep 600;' };
    const shell = await shellWith({ env: { PATH: process.env.PATH, ...hanging } });
    const git = 'git -c user.name=a -c user.email=a@b -c core.editor="sleep 600;" -c core.pager="sleep 600"';
    const script = `git init -q; ${git} commit -q --allow-empty -m one; ${git} commit -q --allow-empty --amend; ${git} -p log --format=%s`;
    expect((await shell(script)).output).toMatch(/one$/);
  });

  it('neither inherits a secret nor shows one that it finds', async () => {
    const env = { PATH: process.env.PATH, OPENAI_API_KEY: 'canary-1234' };
    const shell = await shellWith({ env, scrub: createScrub(env) });
    expect((await shell('echo "[$OPENAI_API_KEY]" canary-1234')).output).toBe('[] [redacted]');
  });

  it('returns when its shell exits, and its background children are ended', async () => {
    const { output, timedOut } = await (await shellWith())('sleep 600 & echo $!');
    expect(timedOut).toBe(false);
    await expectEnded(output);
  });

  it.runIf(process.platform === 'linux')('has even a child that left its process group ended', async () => {
    const script = `const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
      child.unref();
      console.log(String(child.pid));`;
    const shell = await shellWith({ cwd: await folderWith({ 'detach.cjs': script }) });
    await expectEnded((await shell(`"${process.execPath}" detach.cjs`)).output);
  });

  it("leaves another command's processes alone", async () => {
    const shell = await shellWith();
    const waitFor = (file: string) => `until test -e ${file}; do sleep 0.02; done`;
    const older = shell(waitFor('started'));
    const younger = shell(`touch started; ${waitFor('done')}`);
    await older;
    await shell('touch done');
    expect((await younger).exitCode).toBe(0);
  });

  it('is ended at its time limit, even if it ignores signals', async () => {
    const shell = await shellWith({ timeoutSeconds: 0.2 });
    expect(await shell('trap "" TERM INT; sleep 600')).toMatchObject({ timedOut: true, exitCode: null });
  });

  it('is ended when the run is stopped, and no other starts', async () => {
    const cwd = await folderWith();
    const controller = new AbortController();
    const shell = await shellWith({ cwd, signal: controller.signal });
    const outcome = shell('sleep 600 & echo $! > pid; wait').catch((error: unknown) => error);
    const readPid = () => readFile(path.join(cwd, 'pid'), 'utf8');
    await expect.poll(readPid, PATIENCE).toMatch(/\n/);

    controller.abort(new Error('Cancelled'));
    expect(await outcome).toBe(controller.signal.reason);
    await expectEnded(await readPid());
    await expect(shell('true')).rejects.toThrow('Cancelled');
  });

  it('that prints more than a string can hold gives its ends, its size and its status', async () => {
    const shell = await shellWith();
    const { output, ...result } = await shell('echo first; head -c 600000000 /dev/zero; echo last; exit 3');
    expect(result).toEqual({ exitCode: 3, timedOut: false, outputBytes: 600_000_011 });
    expect(output.length).toBeLessThan(9_000_000);
    expect(output.replace(/\0+/g, '')).toMatch(/^first\n\n\[… \d+ bytes cut …\]\nlast$/);
  });
});
