import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { PreferencePair } from '../../../../shapes/learning/dataset.ts';
import { path, post } from '../../../api/client.ts';
import { type Listing, queryClient, useAction, useJson } from '../../../api/queries.ts';
import { useAddress } from '../../../state/address.ts';
import { useShortcut } from '../../../state/shortcut.ts';
import { Allowed } from '../../../ui/allowed.tsx';
import { Button } from '../../../ui/button.tsx';
import { Form } from '../../../ui/form.tsx';
import { Page } from '../../../ui/page.tsx';
import { Failure, Loaded } from '../../../ui/states.tsx';
import { Time } from '../../../ui/time.tsx';
import { SOURCES, usePairAddress, usePairs } from './listing.ts';
import styles from './pair-page.module.css';
import { Sides } from './sides.tsx';

export function PairPage({ id }: { id: string }): ReactNode {
  const read = useJson<PreferencePair>(path`/v1/datasets/pairs/${id}`);
  const pairs = usePairs();
  const listed = pairs.data?.find((pair) => pair.id === id);
  const address = usePairAddress();

  const actions = (
    <>
      <Link href={address()}>All pairs</Link>
      <Neighbours id={id} pairs={pairs} />
    </>
  );
  return (
    <Page title="Pair" actions={actions}>
      <Loaded query={{ ...read, data: read.data ?? listed }}>{(pair) => <Pair key={id} pair={pair} />}</Loaded>
    </Page>
  );
}

function Pair({ pair }: { pair: PreferencePair }): ReactNode {
  const address = useAddress();
  useEffect(() => void scrollTo(0, 0), []);
  return (
    <>
      <div className="stack">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach. */}
        <figure className={`prose ${styles.request}`} aria-label="Request" tabIndex={0}>
          {pair.request}
        </figure>
        <p className="muted">
          {SOURCES[pair.source].meaning}, from <Link href={address(path`/requests/${pair.runId}`)}>this run</Link>,{' '}
          <Time at={pair.createdAt} />. <span className={styles.why}>{pair.why}</span>
        </p>
        <Exclusion pair={pair} />
      </div>
      <Sides pair={pair} />
    </>
  );
}

function Exclusion({ pair: { id, source, exclusion } }: { pair: PreferencePair }): ReactNode {
  const [reason, setReason] = useState(exclusion?.reason ?? '');
  const button = useRef<HTMLButtonElement>(null);
  const route = path`/v1/datasets/pairs/${id}`;
  const change = useAction(async () => {
    const changed = await (exclusion ? post(`${route}/restore`) : post(`${route}/exclude`, { reason }));
    // The field is about to go, and may have the focus.
    button.current?.focus();
    queryClient.setQueryData([route, undefined], changed);
  });

  return (
    <Form aria-label="Exclusion" onSubmit={change.mutate}>
      <div className={styles.exclusion} data-tone={exclusion ? 'warn' : undefined}>
        {exclusion ? (
          <p className="prose" role="status">
            <strong>Excluded</strong> <Time at={exclusion.createdAt} />
            {exclusion.reason && `: ${exclusion.reason}`}
          </p>
        ) : (
          <Allowed scope="admin">
            <input
              aria-label="Reason to exclude it"
              placeholder="What is wrong with it? (optional)"
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
          </Allowed>
        )}
        <Button needs="admin" ref={button} type="submit" isBusy={change.isPending}>
          {exclusion ? 'Restore' : 'Exclude'}
        </Button>
        <p className={styles.effect}>
          An excluded pair is left out of dpo, openrlhf and openai-dpo, and{' '}
          {source === 'kept' ? 'the delivered work' : 'both of its attempts'} out of kto, sft and openai-sft. Other
          pairs, rewards and grpo stay as they are.
        </p>
      </div>
      <Failure error={change.error} />
    </Form>
  );
}

/** Steps through the list, for a person who reviews one pair after another. */
function Neighbours({ id, pairs }: { id: string; pairs: Listing<PreferencePair> }): ReactNode {
  const { data = [], hasNextPage, isFetching, isError, fetchNextPage } = pairs;
  const place = data.findIndex((pair) => pair.id === id);
  const wantsMore = place >= 0 && place === data.length - 1 && hasNextPage && !isFetching && !isError;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  // Excluding a pair may take it off a filtered list. The next one is then in its place.
  const [last, setLast] = useState({ id, place });
  if (place >= 0 && (last.id !== id || last.place !== place)) setLast({ id, place });
  const from = place < 0 && last.id === id ? last.place : place;
  if (from < 0) return null;
  return (
    <>
      <Step label="Previous pair" shortcut="k" to={data[from - 1]} icon={<ChevronUp />} />
      <Step label="Next pair" shortcut="j" to={data[place < 0 ? from : from + 1]} icon={<ChevronDown />} />
    </>
  );
}

interface StepProps {
  label: string;
  shortcut: string;
  to: PreferencePair | undefined;
  icon: ReactNode;
}

function Step({ label, shortcut, to, icon }: StepProps): ReactNode {
  const [, navigate] = useLocation();
  const address = usePairAddress();
  const go = () => to && navigate(address(to.id));
  useShortcut(shortcut, go);
  return (
    <Button aria-label={label} aria-keyshortcuts={shortcut} title={`${label} (${shortcut})`} isBusy={!to} onClick={go}>
      {icon}
    </Button>
  );
}
