import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { messageOf } from '../../../config/problem.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { McpServer } from '../../../config/sections/mcp.ts';
import { oneLine, streamEnds } from '../../../workspace/shell/clip.ts';
import { createMark } from '../../../workspace/shell/descendants.ts';
import { commandEnvironment } from '../../../workspace/shell/environment.ts';
import { LARGEST_ANSWER, type Link, type OnBreak, TOO_LARGE } from './link.ts';

export interface Launchpad {
  env: NodeJS.ProcessEnv;
  scrub: Scrub;
  /** The user's checkout. In the worktree, a server's script would be the Coder's to rewrite. */
  cwd: string;
  /** The folder for which recovery looks for stray processes. */
  owner: string;
}

/** Descriptor 3 ends when Burnish does, however it dies, and the server's process group goes with it. */
const WATCHED = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const GRACE_MS = 1000;

/** Starts a server. The SDK's own launcher ends only the first process, which is often a wrapper such as npx. */
export function stdioLink({ command = '', args = [], env }: McpServer, pad: Launchpad, onBreak: OnBreak): Link {
  const mark = createMark(pad.owner);
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', command, ...args], {
    cwd: pad.cwd,
    env: { ...commandEnvironment(pad.env), ...env, ...mark.variable },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  const kill = mark.killerOf(child, { mayEscape: true });
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));

  const log = streamEnds(4000);
  child.stderr.on('data', log.add);
  child.stdin.on('error', () => {});
  child.on('error', (error) => onBreak(messageOf(error)));
  child.on('exit', kill);
  child.on('close', (status, signal) => {
    const lastWords = oneLine(pad.scrub(log.text()).slice(-600), 600);
    onBreak(`it ended with ${signal ?? `exit status ${status}`}${lastWords && `, saying "${lastWords}"`}`);
  });

  // The framing is the same in both directions, and this transport takes any pair of streams.
  const transport = new StdioServerTransport(child.stdout, child.stdin, { maxBufferSize: LARGEST_ANSWER });
  // Unless it is told to, it closes only when its buffer overflows.
  transport.onclose = () => onBreak(TOO_LARGE);

  return {
    transport,
    async close() {
      child.stdin.end();
      child.stdout.resume();
      await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
      kill();
      await exited;
      for (const pipe of child.stdio) pipe?.destroy();
    },
  };
}
