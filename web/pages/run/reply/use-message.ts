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

/** An approval names no command, so from a page that is behind it would pass for one that the person never saw. */
async function requireNoNews(runId: string, seen: number): Promise<void> {
  const { lastEventId } = await getJson<RunOverview>(path`/v1/requests/${runId}/overview`);
  if (lastEventId > seen) throw new Error('The run has moved on, so nothing was sent. Look again at what it asks.');
}
