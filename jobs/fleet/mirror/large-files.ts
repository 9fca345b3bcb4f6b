// Git LFS between a worker and the coordinator. Files go both ways, since a Coder's commit holds only a pointer.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, openAsBlob } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf, Problem } from '../../../config/problem.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { defaultRemote, FETCH_TIMEOUT_MS } from '../../../workspace/git/refs.ts';
import { gitOf, type Origin } from '../../../workspace/git/setup/origin.ts';
import { largeFilesOf } from './git-state.ts';
import type { Link } from './link.ts';
import { remembered } from './remembered.ts';

const OID = /^[0-9a-f]{64}$/;
const fileOf = (store: string, oid: string) => path.join(store, oid.slice(0, 2), oid.slice(2, 4), oid);
const draftsOf = (store: string) => path.join(store, '..', 'tmp');
const downloads = remembered<unknown>();

/** On the coordinator. Undefined for a `route` that is not about large files. */
export async function answerLargeFiles(origin: Origin, request: Request, route: string): Promise<Response | undefined> {
  const store = largeFilesOf(origin);
  if (route === 'lfs/lacking') {
    const oids = (await request.json()) as string[];
    return Response.json(oids.filter((oid) => OID.test(oid) && !existsSync(fileOf(store, oid))));
  }
  const oid = route.replace(/^lfs\//, '');
  if (oid === route || !OID.test(oid)) return undefined;
  if (request.method === 'POST') return keep(store, oid, request).then(() => Response.json({}));

  const commit = new URL(request.url).searchParams.get('commit') ?? '';
  if (!existsSync(fileOf(store, oid)) && HASH.test(commit)) await downloadFor(origin, commit);
  if (existsSync(fileOf(store, oid)))
    return new Response(Readable.toWeb(createReadStream(fileOf(store, oid))) as ReadableStream);
  throw new Problem('not-found', `${origin.folder} lacks the large file ${oid}. Run \`git lfs fetch --all\` there.`);
}

/** As a checkout on the coordinator would. */
function downloadFor(origin: Origin, commit: string): Promise<unknown> {
  return downloads(`${origin.gitDir} ${commit}`, '', async () => {
    const git = gitOf(origin);
    const remote = await defaultRemote(git);
    const signal = AbortSignal.timeout(5 * FETCH_TIMEOUT_MS);
    await git.text(['lfs', 'fetch', remote ?? 'origin', commit], { signal }).catch((error: unknown) => {
      throw new Problem(
        'not-found',
        `${origin.folder} lacks large files. Make \`git lfs fetch\` work there. ${messageOf(error)}`,
      );
    });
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

/** On a worker: the large files of the repository whose git folder is `gitDir`. */
export function largeFilesIn(git: Git, gitDir: string) {
  const store = largeFilesOf({ commonDir: gitDir, config: {} });
  /** Those that the coordinator is known to have. */
  const shared = new Set<string>();

  return {
    /** `treeish` may be a tree too. */
    async fetch(link: Link, treeish: string): Promise<void> {
      const listing = await git.text(['lfs', 'ls-files', '--long', treeish], { signal: link.signal });
      for (const oid of new Set(listing.match(/^[0-9a-f]{64}/gm))) {
        const file = fileOf(store, oid);
        if (existsSync(file)) continue;
        await link.download(`lfs/${oid}?commit=${treeish}`, { file, drafts: draftsOf(store) });
        shared.add(oid);
      }
    },

    async send(link: Link): Promise<void> {
      const names = await readdir(store, { recursive: true }).catch(() => []);
      const fresh = names.map((name) => path.basename(name)).filter((oid) => OID.test(oid) && !shared.has(oid));
      if (fresh.length === 0) return;
      for (const oid of await link.ask<string[]>('lfs/lacking', fresh)) {
        const body = (await openAsBlob(fileOf(store, oid))).stream();
        await (await link.send(`lfs/${oid}`, { method: 'POST', body, duplex: 'half' })).arrayBuffer();
      }
      for (const oid of fresh) shared.add(oid);
    },
  };
}
