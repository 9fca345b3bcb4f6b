// A simulated worker takes and claims jobs as a real one does, and asks for news. It replays each instead of running it.
import { type News, type Order, queueOf, type Standing, type Terms } from '../../../jobs/fleet/protocol.ts';
import { redisOptionsIn } from '../../../jobs/fleet/redis.ts';
import { openIntake, type Taken } from '../../../jobs/fleet/worker/intake.ts';
import { openLink } from '../../../jobs/fleet/worker/link.ts';
import { newId } from '../../../store/ids.ts';
import type { Fleet } from '../fleet.ts';
import type { Job } from './replay.ts';
import { poster } from './sockets.ts';

export const SLOTS = 20;

interface Options {
  play(rollout: Job, prompt: string): Promise<void>;
  onFault(error: unknown): void;
}

export async function simulateWorker(fleet: Fleet, { play, onFault }: Options): Promise<void> {
  const link = openLink({ server: fleet.server.url, token: fleet.token });
  const post = poster(link);
  const { signal } = new AbortController();
  const id = newId();
  const { fleetId, lockMs, ...terms } = await link.ask<Terms>('/terms', {}, signal);
  const repositories = terms.repositories.map(({ id }) => ({ id, refusal: null, takesErrands: true }));
  const held = new Set<Standing['held'][number]>();
  const fetched = new Set<string>();

  function hear(waits: boolean): Promise<News> {
    const standing: Standing = {
      id,
      name: id,
      concurrency: SLOTS,
      repositories,
      isDraining: false,
      held: [...held],
      waits,
    };
    return link.ask('/news', standing, signal);
  }

  async function take({ id: jobId, queue, lock }: Taken): Promise<void> {
    const order = await link.ask<Order | null>(`/jobs/${jobId}/claim`, { workerId: id, queue, lock }, signal);
    if (!order || !('spec' in order)) return;
    const { claim, spec } = order;
    if (claim > 1) throw new Error('A job was taken from its worker.');
    const hold = { id: jobId, claim, isCancelled: false };
    held.add(hold);
    const rollout = { link, post, path: `/jobs/${jobId}/${claim}`, runId: spec.runId, fetched, signal };
    await play(rollout, spec.prompt).finally(() => held.delete(hold));
  }

  async function stayInTouch(): Promise<void> {
    for (;;) await hear(true);
  }

  await hear(false);
  stayInTouch().catch(onFault);
  openIntake(queueOf(fleetId, repositories) ?? '', {
    redis: redisOptionsIn({ BURNISH_REDIS_URL: fleet.redisUrl }),
    name: id,
    concurrency: SLOTS,
    lockMs,
    take: (job) => take(job).catch(onFault),
  });
}
