// Git LFS between a worker and the coordinator. Files go both ways, since a Coder's commit holds only a pointer.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { messageOf, Problem } from '../../../config/problem.ts';
import { createSecrets } from '../../../config/secrets/scrub.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { defaultRemote, FETCH_TIMEOUT_MS } from '../../../workspace/git/refs.ts';
import { gitOf, type Origin } from '../../../workspace/git/setup/origin.ts';
import { largeFilesOf } from './git-state.ts';
import { type Link, passOver } from './link.ts';
import { remembered, thisMinute } from './remembered.ts';

const OID = /^[0-9a-f]{64}$/;
const fileOf = (store: string, oid: string) => path.join(store, oid.slice(0, 2), oid.slice(2, 4), oid);
const draftsOf = (store: string) => path.join(store, '..', 'tmp');
const downloads = remembered<string>();

/** On the coordinator. Undefined for a `route` that is not about large files. */
export async function answerLargeFiles(origin: Origin, request: Request, route: string): Promise<Response | undefined> {
  const store = largeFilesOf(origin);
  if (route === 'lfs/lacking') {
    const oids = z.array(z.string().regex(OID)).safeParse(await request.json().catch(() => {})).data;
    if (!oids) throw new Problem('invalid', 'Give a list of the SHA-256 hashes of large files.');
    return Response.json(oids.filter((oid) => !existsSync(fileOf(store, oid))));
  }
  const oid = route.replace(/^lfs\//, '');
  if (oid === route || !OID.test(oid)) return undefined;
  if (request.method === 'POST') return keep(store, oid, request).then(() => Response.json({}));

  const file = fileOf(store, oid);
  const commit = new URL(request.url).searchParams.get('commit') ?? '';
  const fault = !existsSync(file) && HASH.test(commit) ? await downloadFor(origin, commit) : '';
  if (existsSync(file)) return new Response(Readable.toWeb(createReadStream(file)) as ReadableStream);
  throw new Problem(
    'not-found',
    `${origin.folder} lacks the large file ${oid}. Make \`git lfs fetch\` work there. ${fault}`,
  );
}

/** As a checkout on the coordinator would. Gives the fault, if any. */
function downloadFor(origin: Origin, commit: string): Promise<string> {
  return downloads(`${origin.gitDir} ${commit}`, thisMinute(), async () => {
    const git = gitOf(origin);
    const args = ['lfs', 'fetch', (await defaultRemote(git)) ?? 'origin', commit];
    const fetched = git.text(args, { signal: AbortSignal.timeout(5 * FETCH_TIMEOUT_MS) });
    return fetched.then(
      () => '',
      (error: unknown) => createSecrets(process.env).scrub(messageOf(error)),
    );
  });
}

async function keep(store: string, oid: string, request: Request): Promise<void> {
  const [file, draft] = [fileOf(store, oid), path.join(draftsOf(store), randomUUID())];
  for (const place of [file, draft]) await mkdir(path.dirname(place), { recursive: true });
  const digest = createHash('sha256');
  async function* hashed() {
    for await (const chunk of request.body ?? []) {
      digest.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(hashed, createWriteStream(draft));
    if (digest.digest('hex') !== oid) throw new Problem('invalid', `That is not the large file ${oid}. Send it again.`);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

const storeIn = (gitDir: string) => largeFilesOf({ commonDir: gitDir, config: {} });

/** On a worker: puts the large files of a commit or tree, which `git` has, in `gitDir`. Says whether all were to be had. */
export async function fetchLargeFiles(
  link: Link,
  { git, gitDir, config }: { git: Git } & Pick<Origin, 'gitDir' | 'config'>,
  treeish: string,
): Promise<boolean> {
  const store = storeIn(gitDir);
  // A task's copy shares the folder only if it is there.
  await mkdir(store, { recursive: true });
  if (config['filter.lfs.process']?.includes('--skip')) return true;
  const only = ['include', 'exclude'].flatMap((kind) => {
    const paths = config[`lfs.fetch${kind}`];
    return paths ? `--${kind}=${paths}` : [];
  });
  const listing = await git.text(['lfs', 'ls-files', '--long', ...only, treeish], { signal: link.signal });
  let hasAll = true;
  for (const oid of new Set(listing.match(/^[0-9a-f]{64}/gm))) {
    const to = { file: fileOf(store, oid), drafts: draftsOf(store) };
    if (existsSync(to.file)) continue;
    if ((await link.download(`lfs/${oid}?commit=${treeish}`, to).catch(passOver)) === false) hasAll = false;
  }
  return hasAll;
}

/** On a worker: gives the coordinator the large files in `gitDir` that it lacks. */
export function largeFileSender(gitDir: string): (link: Link) => Promise<void> {
  const store = storeIn(gitDir);
  const shared = new Set<string>();
  return async (link) => {
    const names = await readdir(store, { recursive: true }).catch(() => []);
    const fresh = names.map((name) => path.basename(name)).filter((oid) => OID.test(oid) && !shared.has(oid));
    if (fresh.length === 0) return;
    for (const oid of await link.ask<string[]>('lfs/lacking', fresh)) {
      const body = Readable.toWeb(createReadStream(fileOf(store, oid))) as ReadableStream;
      await (await link.send(`lfs/${oid}`, { method: 'POST', body, duplex: 'half' })).body?.cancel();
    }
    for (const oid of fresh) shared.add(oid);
  };
}
