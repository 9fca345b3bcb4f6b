import { hash } from 'node:crypto';
import { HOUR_MS } from '../../config/time.ts';
import type { Workspace } from '../../graph/workspace.ts';
import type { Score } from '../../rewards/score.ts';

const MOST_KEPT = 2000;

const scores = new Map<string, Promise<Score>>();

/** A policy's samples are often alike. Those that ask the same share one score, also while it is being reached. */
export async function scoreOnce(
  { cache, repository, settings, copied }: Workspace,
  question: unknown,
  score: () => Promise<Score>,
): Promise<Score> {
  const key = hash('sha1', JSON.stringify([cache.home, repository.id, settings, copied.digest, question]));
  for (let known = scores.get(key); known; known = scores.get(key)) {
    // The first to ask may have hung up.
    const shared = await known.catch(() => undefined);
    if (shared) return shared;
  }

  const forget = () => scores.get(key) === reached && scores.delete(key);
  const reached = score();
  scores.set(key, reached);
  reached.then(({ result, reason, failedChecks }) => {
    // It is quick to tell again, and may turn on what the checkout hides.
    if (result === 'unusable') forget();
    if (result !== 'unsolved') return;
    // A time-out may come of a busy machine, a failed set-up of the network, and any failure of chance.
    if (reason || failedChecks.some(({ timedOut }) => timedOut)) forget();
    else setTimeout(forget, HOUR_MS).unref();
  }, forget);
  const [oldest] = scores.keys();
  if (oldest && scores.size > MOST_KEPT) scores.delete(oldest);
  return reached;
}
