import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Problem } from '../../config/problem.ts';
import { findProgram } from '../shell/find-program.ts';
import type { Bubblewrap } from './availability.ts';

export interface Network {
  /** Put before a program, runs it in this network. */
  enter: string[];
  close(): void;
}

/** A loopback of one run's own, which its services and its commands share. It lasts as long as an idle process does. */
export async function openNetwork({ program }: Bubblewrap, env: NodeJS.ProcessEnv): Promise<Network> {
  const nsenter = findProgram('nsenter', { PATH: `${env.PATH}:/usr/bin:/bin` });
  if (!nsenter)
    throw new Problem('unavailable', 'Services in the sandbox need nsenter. Install the package util-linux.');

  const namespaces = ['--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];
  const holder = spawn(program, [...namespaces, '/bin/sh', '-c', 'echo $$; read _'], {
    cwd: '/',
    env: {},
    detached: true,
  });
  const complaint = text(holder.stderr);
  const [announced] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'close').then(() => [])]);
  if (!announced) throw new Problem('unavailable', `The sandbox's network cannot be made: ${await complaint}`);

  return {
    enter: [nsenter, '--target', String(announced).trim(), '--user', '--net', '--preserve-credentials'],
    close: () => holder.stdin.destroy(),
  };
}
