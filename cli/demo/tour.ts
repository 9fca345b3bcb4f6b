import { plural } from '../../config/words.ts';
import type { Client } from '../../library/client/client.ts';
import { formatReport } from '../../scripts/nightly/report.ts';
import type { RewardRecord } from '../../shapes/attempt.ts';
import type { CorrectionTotals } from '../../shapes/learning/correction.ts';
import type { Lesson } from '../../shapes/learning/lesson.ts';
import type { NightRecord } from '../../shapes/learning/night.ts';
import type { Run } from '../../shapes/run.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { sideBySide } from '../output/code/side-by-side.ts';
import { formatEvent } from '../output/event.ts';
import { formatGuard, formatTotals } from '../output/lesson.ts';
import { paint } from '../output/terminal.ts';
import { indent, table } from '../output/words.ts';
import { CORRECTION, LATER_REQUEST } from './correction.ts';
import { FIRST_REQUEST, SECOND_REQUEST } from './script.ts';

type Side = { content: string }[];

/** A row of the `dpo` export. */
interface Pair {
  task: string;
  source: string;
  chosen: Side;
  rejected: Side;
}

interface FirstNight {
  merged: string;
  night: NightRecord;
  pairs: Pair[];
}

const WIDEST = 160;

export interface Tour {
  runs: Run[];
  rewards: RewardRecord[];
  lessons: Lesson[];
  corrections: CorrectionTotals;
  /** Missing if nothing was delivered. `--json` prints it under this name. */
  nightfall?: FirstNight;
}

interface TourOptions {
  api: Client;
  shop: string;
  signal: AbortSignal;
  say(text: string): void;
}

/** Each is a request, or a follow-up to the run before it. */
const STEPS = [
  { text: FIRST_REQUEST },
  { text: SECOND_REQUEST },
  { text: CORRECTION, isFollowUp: true, scene: 'A person reads that change, and corrects it, once.' },
  { text: LATER_REQUEST, scene: 'Later, someone else asks for something different.' },
];

/** Sends the demo's steps over HTTP, one after the other, tells what happens in each, and ends with the night. */
export async function takeTour({ api, shop, signal, say }: TourOptions): Promise<Tour> {
  const runs: Run[] = [];
  let after = 0;
  for (const { text, isFollowUp, scene } of STEPS) {
    const corrected = isFollowUp ? runs.pop() : undefined;
    if (scene) say(`\n${paint('bold', scene)}`);
    say(`\n${paint('bold', `POST /v1/requests${corrected ? `/${corrected.id}/messages` : ''}`)} ${text}\n`);
    const { id } = await (corrected ? api.message(corrected.id, text) : api.submit(text));
    for await (const numbered of api.events(id, { after, signal })) {
      after = numbered.id;
      const lines = numbered.event.type === 'message' ? undefined : formatEvent(numbered.event);
      if (lines) say(indent(lines));
    }

    const run = await api.get(id);
    runs.push(run);
    if (signal.aborted) break;
    const stop = `\n${paint('yellow', run.status)} ${run.reason ?? ''}`;
    say(indent(run.branch ? `${paint('cyan', 'deliver')}  ${run.branch}` : stop));
    if (run.result !== 'succeeded') break;
    if (corrected) for (const { guard } of await lessonsOf(api)) if (guard) say(`\n${indent(formatGuard(guard))}`);
  }

  const rewards = (await api.json<{ items: RewardRecord[] }>('/v1/rewards')).items.toReversed();
  const lessons = await lessonsOf(api);
  const corrections = (await api.json<{ totals: CorrectionTotals }>('/v1/corrections')).totals;
  const branch = signal.aborted ? undefined : runs[0]?.branch;
  const nightfall = branch ? await mergeAndRunNight(api, shop, branch) : undefined;
  return { runs, rewards, lessons, corrections, nightfall };
}

async function lessonsOf(api: Client): Promise<Lesson[]> {
  return (await api.json<{ items: Lesson[] }>('/v1/lessons')).items.toReversed();
}

export function summarise({ rewards, lessons, corrections, nightfall }: Tour): string {
  const rewardRows = rewards.map(({ runId, attempt, commit, total, accepted }) => [
    `run ${runId}`,
    `attempt ${attempt}`,
    commit.slice(0, 7),
    String(total),
    accepted ? 'accepted' : 'rejected',
  ]);
  const lessonLines = lessons.map(
    ({ text, uses, guard }) =>
      `${text} ${paint('dim', `(${guard?.enforced ? 'a guard, ' : ''}recalled by ${plural(uses, 'run')})`)}`,
  );
  return [
    paint('bold', 'GET /v1/rewards'),
    indent(table(rewardRows) || 'none'),
    paint('bold', 'GET /v1/lessons'),
    indent(lessonLines.join('\n') || 'none'),
    paint('bold', 'GET /v1/corrections'),
    indent(formatTotals(corrections)),
    ...(nightfall ? ['', summariseNight(nightfall)] : []),
  ].join('\n');
}

/** Merges `branch` as a person would, and runs the real night. */
async function mergeAndRunNight(api: Client, shop: string, branch: string): Promise<FirstNight> {
  await gitIn(shop).text(['merge', '--quiet', '--no-ff', '--no-edit', branch]);
  const night = await api.json<NightRecord>('/v1/jobs/nightly', {});
  const rows = (await api.text('/v1/exports/dpo')).split('\n').filter(Boolean);
  return { merged: branch, night, pairs: rows.map((row) => JSON.parse(row)) };
}

function summariseNight({ merged, night, pairs: [pair] }: FirstNight): string {
  return [
    `${paint('bold', `git merge ${merged}`)} Someone takes the first change, and night falls.`,
    '',
    paint('bold', 'POST /v1/jobs/nightly'),
    indent(formatReport(night)),
    '',
    paint('bold', 'GET /v1/exports/dpo'),
    indent(pair ? formatPair(pair) : 'No preference pair: no request had a better and a worse attempt.'),
  ].join('\n');
}

function formatPair({ task, source, chosen, rejected }: Pair): string {
  const filesOf = (side: Side) => (side[0]?.content ?? '').split(/^(?=diff --git )/m);
  const listing = (title: string, own: Side, other: Side) => {
    const differing = filesOf(own).filter((patch) => !filesOf(other).includes(patch));
    const text = differing.map((patch) => patch.replace(/^.*?\n(?=\+\+\+ )/s, '')).join('');
    return { title, startLine: 1, text: text.trimEnd() };
  };
  const width = Math.min(process.stdout.columns ?? 120, WIDEST) - 2;
  return [
    `A preference pair from run ${task} (source: ${source}). One prompt, two patches; these files differ:`,
    sideBySide(listing('chosen', chosen, rejected), listing('rejected', rejected, chosen), width),
  ].join('\n');
}
