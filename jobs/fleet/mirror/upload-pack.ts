// Git's smart HTTP, for fetching only: https://git-scm.com/docs/http-protocol
import { constants, setPriority } from 'node:os';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Problem } from '../../../config/problem.ts';
import { type Git, gitIn } from '../../../workspace/git/git.ts';
import type { Origin } from '../../../workspace/git/setup/origin.ts';
import { MIRRORED_REFS } from './git-state.ts';
import { remembered } from './remembered.ts';

const SERVICE = 'git-upload-pack';
const SETTINGS = [
  // The stash and the worktrees' snapshots may hold secrets.
  'uploadpack.hideRefs=refs',
  ...MIRRORED_REFS.map((refs) => `uploadpack.hideRefs=!${refs}`),
  'uploadpack.allowFilter=true',
  'uploadpack.keepAlive=1',
  // Each run fetches the others' commits. Deltas that are stored already are still sent as they are.
  'pack.window=0',
  'pack.compression=1',
].flatMap((setting) => ['-c', setting]);

const capabilities = remembered<Buffer>();

/** Undefined for a `route` that is none of git's. */
export async function answerGit(origin: Origin, request: Request, route: string): Promise<Response | undefined> {
  const isModern = request.headers.get('git-protocol')?.split(':').includes('version=2');
  // A partial clone gets from its own remote what it is asked for and lacks.
  const git = gitIn(origin.gitDir, { GIT_PROTOCOL: isModern ? 'version=2' : undefined, GIT_NO_LAZY_FETCH: '0' });
  const args = [...SETTINGS, 'upload-pack', '--stateless-rpc', origin.gitDir];
  const headers = (kind: string) => ({
    'content-type': `application/x-${SERVICE}-${kind}`,
    'cache-control': 'no-store',
  });

  const service = route === 'info/refs' ? new URL(request.url).searchParams.get('service') : route;
  if (service === 'git-receive-pack') throw new Problem('forbidden', 'This repository can only be fetched from.');
  if (service !== SERVICE) return undefined;
  if (route === SERVICE) return new Response(streamed(git, args, request), { headers: headers('result') });

  const advertise = () => git.bytes([...args, '--advertise-refs']);
  // In version 2 this names no ref.
  const body = isModern
    ? await capabilities(origin.objectFormat, '', advertise)
    : Buffer.concat([Buffer.from(`001e# service=${SERVICE}\n0000`), await advertise()]);
  return new Response(new Uint8Array(body), { headers: headers('advertisement') });
}

function streamed(git: Git, args: string[], request: Request): ReadableStream {
  const child = git.start(args);
  // The coordinator's answers come first. A git that has ended already has no priority to lower.
  try {
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {}
  const input = Readable.from(request.body ?? []);
  const isZipped = /gzip/.test(request.headers.get('content-encoding') ?? '');
  // Git tells the worker of any fault itself, or the answer ends early.
  pipeline(input, isZipped ? createGunzip() : new PassThrough(), child.stdin, () => {});
  child.stderr.resume();
  child.on('error', (error) => child.stdout.destroy(error));

  // With its input and output closed, git ends, and ends what it has started.
  const stop = () => child.stdout.destroy();
  request.signal.addEventListener('abort', stop, { once: true });
  child.stdout.on('close', () => child.stdin.destroy());
  return Readable.toWeb(child.stdout) as ReadableStream;
}
