import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import type { Run } from '../../../shapes/run.ts';
import { path } from '../../api/client.ts';
import { useListing } from '../../api/queries.ts';
import { LIST_EVERY_MS, usePilots, useWaitingRuns } from '../../api/waiting.ts';
import { useAddress, useRepo, useSearchParam } from '../../state/address.ts';
import { useSettled } from '../../state/settled.ts';
import { useShortcut } from '../../state/shortcut.ts';
import { Allowed } from '../../ui/allowed.tsx';
import { optionsOf, STATUSES } from '../../ui/badge.tsx';
import { Select } from '../../ui/form.tsx';
import { firstLine } from '../../ui/format.ts';
import { Page, Section } from '../../ui/page.tsx';
import { Empty, Listed, Notice } from '../../ui/states.tsx';
import { NewRequest } from './new-request.tsx';
import styles from './run-rows.module.css';
import { RunRows } from './run-rows.tsx';
import { Summary } from './summary.tsx';

export function RequestsPage(): ReactNode {
  return (
    <Page title="Requests">
      <Summary />
      <Allowed scope="submit">
        <NewRequest />
      </Allowed>
      <RunLists />
    </Page>
  );
}

const STATUS_OPTIONS = [{ value: '', label: 'Any status' }, ...optionsOf(STATUSES)];

/** The runs that wait for a person come first, unless one status is asked for. */
function RunLists(): ReactNode {
  const [typed, setTyped] = useSearchParam('search');
  const [status, setStatus] = useSearchParam('status');
  const search = useSettled(typed);
  const field = useRef<HTMLInputElement>(null);
  useShortcut('/', () => field.current?.focus());

  const waiting = useWaitingRuns(search);
  // A run that has delivered is found among the successes, whatever became of a follow-up.
  const only = status === 'succeeded' ? { result: status } : { status };
  const runs = useListing<Run>('/v1/requests', { query: { repo: useRepo(), ...only, search }, everyMs: LIST_EVERY_MS });
  const isWaitingApart = !status && !!waiting.data?.length;
  const isRest = (run: Run) => !isWaitingApart || run.status !== 'needs_human';

  const filters = (
    <>
      <input
        ref={field}
        className={styles.search}
        type="search"
        aria-label="Search the requests"
        aria-keyshortcuts="/"
        placeholder="Search"
        maxLength={500}
        value={typed ?? ''}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Select label="Status" value={status ?? ''} options={STATUS_OPTIONS} onChange={setStatus} />
    </>
  );
  const empty =
    status || search ? (
      <Empty title="No request matches">Try fewer words, or any status.</Empty>
    ) : (
      <Empty title="No requests yet">
        Describe a change above. Burnish writes it, runs your checks, reviews it, and delivers a branch.
      </Empty>
    );

  return (
    <Section title="Runs" actions={filters}>
      <PilotNotices />
      {isWaitingApart && (
        <Listed listing={waiting} empty={null}>
          {(items) => <RunRows heading="Waiting for you" runs={items} />}
        </Listed>
      )}
      <Listed listing={runs} empty={empty}>
        {(items) => <RunRows heading="Newest first" runs={items.filter(isRest)} />}
      </Listed>
    </Section>
  );
}

function PilotNotices(): ReactNode {
  const address = useAddress();
  return usePilots().map(({ migration, runId }) => (
    <Notice key={migration.id} tone="warn">
      A migration waits for you to approve its pilot:{' '}
      <Link href={address(path`/requests/${runId}/attempts`)}>{firstLine(migration.recipe)}</Link>
    </Notice>
  ));
}
