import type { UseMutationResult } from '@tanstack/react-query';
import type { UserMessage } from '../../../../graph/requests/shapes.ts';
import type { RunOverview } from '../../../../store/shapes/overview.ts';
import type { Run } from '../../../../store/shapes/run.ts';
import { getJson, path, post } from '../../../api/client.ts';
import { useRunAction } from '../live/records.ts';

interface Sending {
  message: UserMessage;
  /** The message is sent only if the run has done nothing since this event. */
  onlyAt?: number;
  onSent?(): void;
}

export function useMessage(runId: string): UseMutationResult<void, Error, Sending> {
  return useRunAction(async ({ message, onlyAt, onSent }: Sending) => {
    if (onlyAt !== undefined) await requireNoNews(runId, onlyAt);
    const run = await post<Run>(path`/v1/requests/${runId}/messages`, message);
    onSent?.();
    return run;
  });
}

/** A message does not say what it answers, so a yes from a page that is behind could approve an unseen command. */
async function requireNoNews(runId: string, seen: number): Promise<void> {
  const { lastEventId } = await getJson<RunOverview>(path`/v1/requests/${runId}/overview`);
  if (lastEventId > seen) throw new Error('The run has moved on, so nothing was sent. Look again at what it asks.');
}
