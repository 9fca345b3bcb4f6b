import type { Query } from '@tanstack/react-query';
import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { ApiError } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import styles from './connection-notice.module.css';

const RETRY_MS = 3000;
const cache = queryClient.getQueryCache();
const FAILED = { type: 'active', predicate: isCutOff } as const;

/** A proxy answers for a server that is away. Any other fault shows in its place, unless an old answer stands there. */
function isCutOff({ state: { error, data } }: Query): boolean {
  if (!(error instanceof ApiError)) return false;
  const { status } = error;
  return status === undefined || status === 502 || status === 504 || (status >= 500 && data !== undefined);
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
      {isLost && (
        <p className={styles.notice}>Reading from the server has failed, so this may be out of date. Trying again…</p>
      )}
    </div>
  );
}

function subscribe(listener: () => void): () => void {
  return cache.subscribe(() => queueMicrotask(listener));
}
