import { setTimeout as sleep, setImmediate as yieldTurn } from 'node:timers/promises';
import { messageOf } from '../../config/problem.ts';
import { watchCalls } from '../../rewards/failures/anomalies.ts';
import { subjectKey } from '../../rewards/failures/calls.ts';
import type { Alert } from '../../store/shapes/alert.ts';
import type { Store } from '../../store/store.ts';

/** Few enough that a server goes on answering while it reads a long history. */
const SPANS_AT_ONCE = 1000;
const LOOK_EVERY_MS = 2000;
const MOST_LOGGED_AT_ONCE = 20;

/** Reads the spans that no process has read yet, and stores the alerts that they raise. */
export async function raiseAlerts({ triage }: Store, repositoryId: number, signal?: AbortSignal): Promise<void> {
  const newest = await triage.newestSpanId();
  for (;;) {
    const { spanId: after } = await triage.watch(repositoryId);
    if (after >= newest) return;
    const range = { after, upTo: Math.min(newest, after + SPANS_AT_ONCE) };
    const calls = await triage.callsBetween(repositoryId, range);
    const baselines = await triage.baselines(repositoryId, calls.map(subjectKey));
    await triage.saveReading(repositoryId, { ...range, baselines, alerts: watchCalls(baselines, calls) });
    await yieldTurn();
    signal?.throwIfAborted();
  }
}

/** A server's watch. It also logs the alerts that commands have raised. */
export function startWatch(store: Store, repositoryIds: number[]): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function look(): Promise<void> {
    for (const id of repositoryIds) await raiseAlerts(store, id, signal);
    const alerts = await store.triage.takeUnannounced(repositoryIds);
    const unlogged = alerts.length - MOST_LOGGED_AT_ONCE;
    if (unlogged > 0) console.error(`\`burnish triage alerts\` lists ${unlogged} alerts before these.`);
    for (const alert of alerts.slice(-MOST_LOGGED_AT_ONCE)) console.error(logLine(alert));
  }

  async function keepLooking(): Promise<void> {
    let told = '';
    while (!signal.aborted) {
      const complaint = await look().then(() => '', messageOf);
      if (complaint && complaint !== told && !signal.aborted) console.error(`Alerts are held up. ${complaint}`);
      told = complaint;
      await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  }

  const looking = keepLooking();
  return {
    stop() {
      stopping.abort();
      return looking;
    },
  };
}

function logLine({ id, repo, summary, spans }: Alert): string {
  return `Alert ${id} for ${repo}, in run ${spans.at(-1)?.runId}: ${summary}`.replace(/\p{Cc}/gu, '');
}
