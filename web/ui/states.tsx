// What stands in for content that is empty, on its way, or out of reach.
import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Listing } from '../api/queries.ts';
import type { Tone } from './badge.tsx';
import { Button } from './button.tsx';
import styles from './states.module.css';

/** `children` says what would fill it. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.empty}>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className={styles.loading} role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Notice({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone}>
      {children}
    </div>
  );
}

/** Shows nothing without an error. */
export function Failure({ error, retry }: { error: Error | null; retry?(): unknown }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <div className={styles.failure} role="alert">
        <p className="prose">
          <WithCommands text={error.message} />
        </p>
        {retry && <Button onClick={() => retry()}>Try again</Button>}
      </div>
    </Notice>
  );
}

/** Burnish's own messages put commands between backticks. */
export function WithCommands({ text }: { text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have no identity but their place.
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

interface LoadedProps<T> {
  query: Pick<UseQueryResult<T>, 'data' | 'error'> & { refetch(): unknown };
  children(data: T): ReactNode;
}

/** When only reading it again has failed, what was read before stays, and the frame tells of the lost server. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

interface ListedProps<T> {
  listing: Listing<T>;
  empty: ReactNode;
  children(items: T[]): ReactNode;
}

export function Listed<T>({ listing, empty, children }: ListedProps<T>): ReactNode {
  return (
    <Loaded query={listing}>
      {(items) => (
        <>
          {items.length > 0 || listing.hasNextPage ? children(items) : empty}
          {listing.isFetchNextPageError && <Failure error={listing.error} />}
          {(items.length > 0 || listing.hasNextPage) && (
            <ShowMore
              hasMore={listing.hasNextPage}
              isBusy={listing.isFetchingNextPage}
              onMore={listing.fetchNextPage}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

interface ShowMoreProps {
  hasMore: boolean;
  isBusy: boolean;
  onMore(): unknown;
}

/** Once pressed, it stays to the end of the list, so that the focus is not lost. */
export function ShowMore({ hasMore, isBusy, onMore }: ShowMoreProps): ReactNode {
  const [wasPressed, setWasPressed] = useState(false);
  if (!hasMore && !wasPressed) return null;

  function press(): void {
    setWasPressed(true);
    onMore();
  }

  return (
    <div className={styles.more}>
      <Button isBusy={isBusy || !hasMore} onClick={press}>
        {hasMore ? 'Show more' : 'That is all'}
      </Button>
    </div>
  );
}
