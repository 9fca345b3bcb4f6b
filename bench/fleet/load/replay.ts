// One simulated rollout: the recording's requests, under a real claim, with another run's id and commit.
import { setTimeout as sleep } from 'node:timers/promises';
import undici from 'undici';
import type { Holdings } from '../../../jobs/fleet/mirror/serve.ts';
import { type Answer, outputOf, WRITES } from '../../../jobs/fleet/protocol.ts';
import type { Link } from '../../../jobs/fleet/worker/link.ts';
import type { OtherRun } from '../../../memory/duplicates/unmerged.ts';
import { ACTIONS, type Recording, type Sending } from './recording.ts';
import type { Post } from './sockets.ts';
import { variantsOf } from './variants.ts';

export const STEP_MS = 5000;
/** Stands for the commit's objects. */
const PACK = 'pack-of-the-replay';

export interface Rollout {
  link: Link;
  post: Post;
  /** Of its claim, below the fleet's URL. */
  path: string;
  runId: string;
  /** How many of its steps lie behind it already. Their writes are sent in one request. */
  stepsTaken: number;
  /** How many more times it goes through the Coder's searches, reads and edits. */
  repeats: number;
  /** The commits that its worker has. */
  fetched: Set<string>;
  signal: AbortSignal;
  /** Called when it first waits for its model. */
  onJoin(): void;
}

/** What a worker knows of a job. */
export type Job = Omit<Rollout, 'stepsTaken' | 'repeats' | 'onJoin'>;

export interface Observer {
  onStep(): void;
  onAnswer(ms: number): void;
}

export function replayer(repo: string, { run, sendings }: Recording, { onStep, onAnswer }: Observer) {
  if (!run.commit) throw new Error('The recorded run has made no commit.');
  const commit = run.commit;
  const variantFor = variantsOf(repo, commit);
  const replies = sendings.flatMap(({ isReply }, i) => (isReply ? i : []));
  const names = new RegExp(`(${run.id}|${commit}|${PACK})`);

  /** Its JSON is made once, so that a replay costs next to nothing. */
  function prepare({ calls, ...timing }: Sending) {
    const text = JSON.stringify(calls.map((call) => (call.method === 'addObjects' ? { ...call, args: [PACK] } : call)));
    const others = calls.findIndex(({ method }) => method === 'otherRuns');
    return { ...timing, others, count: calls.length, parts: text.split(names) };
  }
  const prepared = sendings.map(prepare);

  function sendingsOf({ stepsTaken, repeats }: Rollout): typeof prepared {
    const [from, to, finish] = [replies[0], replies[stepsTaken], replies[ACTIONS]];
    const again = Array.from({ length: repeats }, () => prepared.slice(from, finish)).flat();
    const writes = sendings.slice(from, to).flatMap(({ calls }) => calls.filter(({ method }) => WRITES.has(method)));
    const past = writes.length > 0 ? [prepare({ calls: writes, pauseMs: 0, isReply: false })] : [];
    return [...prepared.slice(0, from), ...past, ...prepared.slice(to, finish), ...again, ...prepared.slice(finish)];
  }

  return async (rollout: Rollout): Promise<void> => {
    const { post, path, runId, fetched } = rollout;
    const { ids, pack } = variantFor(runId);
    fetched.add(ids.get(commit) ?? commit);
    const own = new Map([...ids, [run.id, runId], [PACK, pack]]);

    let first = 0;
    let hasJoined = false;
    // So that rollouts which start together do not step together.
    let stepAt = performance.now() + (rollout.stepsTaken > 0 ? Math.random() : 1) * STEP_MS;
    for (const { parts, count, others, pauseMs, isReply } of sendingsOf(rollout)) {
      if (isReply && !hasJoined) rollout.onJoin();
      hasJoined ||= isReply;
      const waitMs = isReply ? stepAt - performance.now() : pauseMs;
      if (waitMs >= 1) await sleep(waitMs);
      const sentAt = performance.now();
      if (isReply) stepAt = Math.max(stepAt, sentAt) + STEP_MS;

      const calls = parts.map((part, i) => (i % 2 === 0 ? part : own.get(part))).join('');
      const answers: Answer[] = JSON.parse(await post(`${path}/calls`, `{"first":${first},"calls":${calls}}`));
      const outputs = answers.map(outputOf);
      first += count;
      onAnswer(performance.now() - sentAt);
      if (isReply) onStep();
      if (others >= 0) await fetchOthers(rollout, outputs[others] as OtherRun[]);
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
