// One simulated rollout: the recording's requests, under a real claim, with another run's id and commit.
import { setTimeout as sleep } from 'node:timers/promises';
import undici from 'undici';
import type { Holdings } from '../../../jobs/fleet/mirror/serve.ts';
import { type Answer, type Call, outputOf, WRITES } from '../../../jobs/fleet/protocol.ts';
import type { Link } from '../../../jobs/fleet/worker/link.ts';
import type { OtherRun } from '../../../memory/duplicates/unmerged.ts';
import type { Recording, Sending } from './recording.ts';
import { variantsOf } from './variants.ts';

export const STEP_MS = 5000;

export interface Rollout {
  link: Link;
  /** Of its claim, below the fleet's URL. */
  path: string;
  runId: string;
  /** How many of its steps lie behind it already. Their writes are sent in one request. */
  stepsTaken: number;
  /** The commits that its worker has. */
  fetched: Set<string>;
  signal: AbortSignal;
}

export interface Observer {
  onStep(): void;
  onAnswer(ms: number): void;
}

export function replayer(repo: string, { run, sendings }: Recording, { onStep, onAnswer }: Observer) {
  if (!run.commit) throw new Error('The recorded run has made no commit.');
  const commit = run.commit;
  const variantFor = variantsOf(repo, commit);
  const replies = sendings.flatMap(({ isReply }, i) => (isReply ? i : []));
  const names = new RegExp(`${run.id}|${commit}`, 'g');
  const naming = new Set(sendings.flatMap(({ calls }) => calls).filter((call) => JSON.stringify(call).match(names)));

  function sendingsAfter(stepsTaken: number): Sending[] {
    const [from, to] = [replies[0], replies[stepsTaken]];
    const writes = sendings.slice(from, to).flatMap(({ calls }) => calls.filter(({ method }) => WRITES.has(method)));
    const past = writes.length > 0 ? [{ calls: writes, pauseMs: 0, isReply: false }] : [];
    return [...sendings.slice(0, from), ...past, ...sendings.slice(to)];
  }

  return async (rollout: Rollout): Promise<void> => {
    const { link, path, runId, fetched, signal } = rollout;
    const { ids, pack } = variantFor(runId);
    fetched.add(ids.get(commit) ?? commit);
    function own(call: Call): Call {
      if (call.method === 'addObjects') return { ...call, args: [pack] };
      return naming.has(call)
        ? JSON.parse(JSON.stringify(call).replace(names, (name) => ids.get(name) ?? runId))
        : call;
    }

    let first = 0;
    // So that rollouts which start together do not step together.
    let stepAt = performance.now() + (rollout.stepsTaken > 0 ? Math.random() : 1) * STEP_MS;
    for (const { calls, pauseMs, isReply } of sendingsAfter(rollout.stepsTaken)) {
      const waitMs = isReply ? stepAt - performance.now() : pauseMs;
      if (waitMs >= 1) await sleep(waitMs);
      const sentAt = performance.now();
      if (isReply) stepAt = Math.max(stepAt, sentAt) + STEP_MS;

      const outputs = (await link.ask<Answer[]>(`${path}/calls`, { first, calls: calls.map(own) }, signal)).map(
        outputOf,
      );
      first += calls.length;
      onAnswer(performance.now() - sentAt);
      if (isReply) onStep();
      const others = outputs[calls.findIndex(({ method }) => method === 'otherRuns')];
      if (others) await fetchOthers(rollout, others as OtherRun[]);
    }
  };
}

/** The recorded run was alone. Among others, a worker asks for their commits and fetches them, to compare its change. */
async function fetchOthers({ link, path, fetched, signal }: Rollout, others: OtherRun[]): Promise<void> {
  const project = `${path}/projects/project`;
  const commits = others
    .flatMap(({ commit, work }) => [commit ?? [], work ?? []].flat())
    .filter((one) => !fetched.has(one));
  const branches = others.flatMap(({ branch }) => (branch ? `refs/heads/${branch}` : []));
  const held = await link.ask<Holdings>(`${project}/holdings`, { commits, branches }, signal);
  const wanted = new Set([...held.commits, ...Object.values(held.branches)].filter((one) => !fetched.has(one)));
  if (wanted.size === 0) return;
  for (const one of wanted) fetched.add(one);

  const line = (text: string) => `${(text.length + 5).toString(16).padStart(4, '0')}${text}\n`;
  const haves = [...new Set(others.map(({ base }) => `have ${base}`))];
  const terms = ['thin-pack', 'no-progress', 'ofs-delta', ...[...wanted].map((one) => `want ${one}`), ...haves, 'done'];
  const { body } = await undici.request(`${link.url}${project}/git-upload-pack`, {
    method: 'POST',
    headers: { authorization: `Bearer ${link.token}`, 'git-protocol': 'version=2' },
    body: `${line('command=fetch')}0001${terms.map(line).join('')}0000`,
    signal,
  });
  const answer = Buffer.from(await body.arrayBuffer());
  if (!answer.includes('PACK')) throw new Error(`A fetch gave no pack: ${answer.subarray(0, 200)}`);
}
