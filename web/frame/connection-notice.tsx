import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { ApiError } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import styles from './connection-notice.module.css';

const RETRY_MS = 3000;
const cache = queryClient.getQueryCache();
const FAILED = {
  type: 'active',
  predicate: ({ state }: { state: { error: Error | null } }) => isAway(state.error),
} as const;

/** A proxy answers for a server that is away. */
function isAway(error: Error | null): boolean {
  return error instanceof ApiError && [undefined, 502, 504].includes(error.status);
}

/** Says that the page may be out of date, and keeps asking until the server is back. */
export function ConnectionNotice(): ReactNode {
  const isLost = useSyncExternalStore(subscribe, () => cache.findAll(FAILED).length > 0);
  useEffect(() => {
    if (!isLost) return;
    const timer = setInterval(() => queryClient.refetchQueries(FAILED, { cancelRefetch: false }), RETRY_MS);
    return () => clearInterval(timer);
  }, [isLost]);
  return (
    <div role="status">
      {isLost && <p className={styles.notice}>The server does not answer, so this may be out of date. Reconnecting…</p>}
    </div>
  );
}

function subscribe(listener: () => void): () => void {
  return cache.subscribe(() => queueMicrotask(listener));
}
