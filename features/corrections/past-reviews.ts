// `burnish learn`: reads the review comments of past pull requests, and proposes lessons from them.
import { askForLessons, NO_ANSWER } from '../../agents/memory.ts';
import { accountOfReviews } from '../../agents/memory-accounts.ts';
import { batchesByBytes } from '../../config/batches.ts';
import { requireModel, resolveModels } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import { plural } from '../../config/words.ts';
import { withCitations } from '../../graph/corrections.ts';
import type { Project } from '../../jobs/project.ts';
import { sessionApart } from '../../jobs/spec.ts';
import type { Signal } from '../../shapes/learning/signal.ts';
import type { NewSignal } from '../../store/tables/signals.ts';
import { mayWrite } from '../delivery/github/access.ts';
import { connectToGitHub, type GitHub } from '../delivery/github/client.ts';
import { isOwn } from '../delivery/github/markdown.ts';
import { LineComment, remarkOn } from '../delivery/receive/events.ts';
import { inOwnWords } from './own-words.ts';

/** Of the hour's requests to GitHub, these are left for deliveries. */
const RESERVE = 25;
const BATCH = { count: 40, bytes: 24_000 };
/** A comment's hunk ends with the line that it is on. */
const EXCERPT_LINES = 6;

interface Reading {
  /** How many of the newest comments to look at. */
  limit: number;
  signal: AbortSignal;
  onProgress?(line: string): void;
}

export async function learnFromReviews(project: Project, reading: Reading) {
  const { store, repository, settings, env } = project;
  const github = await connectToGitHub({ ...project, signal: reading.signal });
  requireModel(resolveModels(settings, env).memory);

  const result = await store.ifFree(`learn-${repository.id}`, async () => {
    const { warning, ...comments } = await readComments(project, github, reading);
    const { warnings, ...proposals } = await propose(project, reading);
    return { comments, ...proposals, warnings: [...(warning ? [warning] : []), ...warnings] };
  });
  if (result) return result;
  throw new Problem('conflict', '`burnish learn` is at work on this repository already. Wait for it to end.');
}

/** Stores each comment that is new, page by page, so that a rate limit costs nothing that has been read. */
async function readComments(project: Project, github: GitHub, { limit, onProgress }: Reading) {
  const { store, repository, isHidden, scrub } = project;
  const known = new Set([...(await store.signals.links(repository.id)), ...(await store.signals.keys(repository.id))]);
  const writers = new Map<string, boolean>();
  const counts = { seen: 0, fresh: 0, byWriters: 0 };
  let remaining = Number.POSITIVE_INFINITY;
  github.api.hook.after('request', ({ headers }) => {
    remaining = Number(headers['x-ratelimit-remaining'] ?? remaining);
  });
  const requireRequestsLeft = () => {
    if (remaining <= RESERVE) throw new Problem('too-many', "GitHub's rate limit is nearly spent.");
  };

  async function isWriter(login: string): Promise<boolean> {
    if (!writers.has(login)) {
      requireRequestsLeft();
      writers.set(login, await mayWrite(github, login));
    }
    return writers.get(login) === true;
  }

  const query = { ...github.slug, sort: 'created', direction: 'desc', per_page: 100 } as const;
  const page: NewSignal[] = [];
  try {
    for await (const { data, headers } of github.api.paginate.iterator(
      'GET /repos/{owner}/{repo}/pulls/comments',
      query,
    )) {
      for (const comment of data.slice(0, limit - counts.seen)) {
        const { user, body, path, html_url: key, created_at: at, diff_hunk: hunk } = comment;
        counts.seen++;
        if (known.has(key)) continue;
        const mayTeach = user && user.type !== 'Bot' && !isOwn(body) && !isHidden(path) && (await isWriter(user.login));
        const excerpt = scrub(hunk).split('\n').slice(-EXCERPT_LINES).join('\n');
        const remarks = mayTeach ? [{ ...remarkOn(LineComment.parse(comment), user.login), excerpt }] : [];
        const said = inOwnWords({ kind: 'review-comment', remarks }, scrub);
        const lessonIds = said.remarks.length > 0 ? null : [];
        page.push({
          ...said,
          repositoryId: repository.id,
          key,
          runId: null,
          at: new Date(at).toISOString(),
          lessonIds,
        });
        known.add(key);
        counts.fresh++;
        counts.byWriters += said.remarks.length;
      }
      await store.signals.add(page.splice(0));
      onProgress?.(`Looked at ${plural(counts.seen, 'comment')}.`);
      if (counts.seen >= limit) break;
      if (headers.link?.includes('rel="next"')) requireRequestsLeft();
    }
    return { ...counts, warning: undefined };
  } catch (error) {
    await store.signals.add(page);
    if (!(error instanceof Problem) || error.kind !== 'too-many') throw error;
    const minutes = Math.ceil((error.retryAfterSeconds ?? 3600) / 60);
    const warning = `${error.message} Run \`burnish learn\` again in ${plural(minutes, 'minute')} to go on.`;
    if (counts.seen === 0) throw new Problem('too-many', warning);
    return { ...counts, warning };
  }
}

async function propose(project: Project, { signal, onProgress }: Reading) {
  const { store, repository, isHidden } = project;
  const { session, spent } = await sessionApart(project, signal);
  const waiting = await store.signals.ofPastReviews(repository.id);
  const sizeOf = ({ remarks }: Signal) => JSON.stringify(remarks).length;
  const warnings: string[] = [];
  let left = waiting.length;

  try {
    for (const batch of batchesByBytes(waiting, sizeOf, BATCH)) {
      onProgress?.(`Asking the Memory model about ${plural(batch.length, 'comment')}.`);
      const recorded = await askForLessons(session, accountOfReviews(batch.flatMap(({ remarks }) => remarks)), {
        name: 'reviews',
        git: repository.git,
        isHidden,
        lessons: await store.lessons.activeOrOffered(repository.id),
        mayReplace: ({ status }) => status === 'proposed',
      });
      if (!recorded) throw new Problem('unavailable', NO_ANSWER);
      const ids = batch.map(({ id }) => id);
      await store.signals.settle(ids, withCitations(recorded, batch));
      left -= batch.length;
    }
  } catch (error) {
    if (!(error instanceof Problem) || left === waiting.length) throw error;
    warnings.push(`${error.message} Run \`burnish learn\` again for the last ${plural(left, 'comment')}.`);
  }
  const usage = { tokens: spent.tokens, costUsd: spent.unpricedTokens > 0 ? null : spent.costUsd };
  return { usage, warnings };
}
