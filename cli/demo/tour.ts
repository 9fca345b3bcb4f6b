import { followRun } from '../../graph/follow.ts';
import type { Page } from '../../store/page.ts';
import type { RewardRecord } from '../../store/shapes/attempt.ts';
import type { Lesson } from '../../store/shapes/lesson.ts';
import type { Run } from '../../store/shapes/run.ts';
import type { Store } from '../../store/store.ts';
import { formatEvent } from '../output/event.ts';
import { paint } from '../output/terminal.ts';
import { indent, plural, table } from '../output/words.ts';
import { REQUESTS } from './script.ts';

export interface Tour {
  runs: Run[];
  rewards: RewardRecord[];
  lessons: Lesson[];
}

interface TourOptions {
  url: string;
  token: string;
  store: Store;
  signal: AbortSignal;
  say(text: string): void;
}

/** Sends the demo's requests over HTTP, one after the other, and tells what happens to each. */
export async function takeTour({ url, token, store, signal, say }: TourOptions): Promise<Tour> {
  async function api<T>(route: string, body?: object): Promise<T> {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(url + route, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  const runs: Run[] = [];
  for (const prompt of REQUESTS) {
    say(`\n${paint('bold', 'POST /v1/requests')} ${prompt}\n`);
    const { id } = await api<Run>('/v1/requests', { prompt });
    for await (const { event } of followRun(store, id, { signal })) {
      const lines = formatEvent(event);
      if (lines) say(indent(lines));
    }

    const run = await api<Run>(`/v1/requests/${id}`);
    runs.push(run);
    say(
      indent(
        run.branch
          ? `${paint('cyan', 'deliver')}  ${run.branch}`
          : `\n${paint('yellow', run.status)} ${run.reason ?? ''}`,
      ),
    );
    if (run.status !== 'succeeded') break;
  }

  const rewards = (await api<Page<RewardRecord>>('/v1/rewards')).items.toReversed();
  return { runs, rewards, lessons: (await api<Page<Lesson>>('/v1/lessons')).items };
}

export function summarise({ rewards, lessons }: Tour): string {
  const rewardRows = rewards.map(({ runId, attempt, commit, total, accepted }) => [
    `run ${runId}`,
    `attempt ${attempt}`,
    commit.slice(0, 7),
    String(total),
    accepted ? 'accepted' : 'rejected',
  ]);
  const lessonLines = lessons.map(
    ({ text, uses }) => `${text} ${paint('dim', `(recalled by ${plural(uses, 'run')})`)}`,
  );
  return [
    paint('bold', 'GET /v1/rewards'),
    indent(table(rewardRows) || 'none'),
    paint('bold', 'GET /v1/lessons'),
    indent(lessonLines.join('\n') || 'none'),
  ].join('\n');
}
