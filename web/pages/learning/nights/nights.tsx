import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { NightRecord } from '../../../../shapes/learning/night.ts';
import { post } from '../../../api/client.ts';
import { useAction, useListing } from '../../../api/queries.ts';
import { useRepositories, useRepositoryName } from '../../../api/repositories.ts';
import { useAddress, useRepo } from '../../../state/address.ts';
import { MINUTE_MS, useMinute } from '../../../state/clock.ts';
import { Button } from '../../../ui/button.tsx';
import { Page, Section } from '../../../ui/page.tsx';
import { Empty, Failure, Listed, Loaded, Notice } from '../../../ui/states.tsx';
import styles from './nights.module.css';
import { Report } from './report.tsx';
import { daysOverdue } from './verdict.ts';

const EVERY_MS = { atWork: 1000, idle: 15_000 };

export function LastNight(): ReactNode {
  const address = useAddress();
  const narrowedTo = useRepo();
  const served = useRepositories().map(({ name }) => name);
  const inView = narrowedTo ? [narrowedTo] : served;
  return (
    <Section title="Last night" actions={<Link href={address('/learning/nights')}>All nights</Link>}>
      <div className={styles.nights}>
        {inView.map((repo) => (
          <LatestOf key={repo} repo={repo} isAlone={inView.length === 1} />
        ))}
      </div>
    </Section>
  );
}

function LatestOf({ repo, isAlone }: { repo: string; isAlone: boolean }): ReactNode {
  const run = useAction(() => post<NightRecord>('/v1/jobs/nightly', { repo }));
  const everyMs = run.isPending ? EVERY_MS.atWork : EVERY_MS.idle;
  const nights = useListing<NightRecord>('/v1/jobs/nightly', { query: { repo, limit: 1 }, everyMs });
  const none = (
    <p className="muted">
      No night has run yet. Each one measures what became of delivered changes, judges the lessons and writes the
      datasets.
    </p>
  );

  return (
    <div className="stack">
      {!isAlone && <h3>{repo}</h3>}
      <Loaded query={nights}>
        {([latest]) =>
          latest ? (
            <>
              <Overdue latest={latest} />
              <Report night={latest} isBrief={!isAlone} />
            </>
          ) : (
            none
          )
        }
      </Loaded>
      <Failure error={run.error} />
      <div>
        <Button needs="admin" isBusy={run.isPending} onClick={() => run.mutate()}>
          {run.isPending ? 'Running…' : 'Run the night now'}
        </Button>
      </div>
    </div>
  );
}

function Overdue({ latest }: { latest: NightRecord }): ReactNode {
  const days = daysOverdue(latest, useMinute() + MINUTE_MS);
  if (!days) return null;
  return (
    <Notice tone="warn">
      <strong>No night for {days} days.</strong> Keep rates and datasets may be out of date. Check <code>nightly</code>{' '}
      in burnish.json, and that the server runs without <code>--no-nightly</code>.
    </Notice>
  );
}

const PAGE = 14;

export function NightsPage(): ReactNode {
  const address = useAddress();
  const nameOf = useRepositoryName();
  const nights = useListing<NightRecord>('/v1/jobs/nightly', { query: { repo: useRepo(), limit: PAGE } });
  const empty = (
    <Empty title="No night has run yet">
      The server runs one each day, and <code>burnish nightly</code> runs one now.
    </Empty>
  );
  return (
    <Page title="Nights" about={<Link href={address('/learning')}>Back to Learning</Link>}>
      <Listed listing={nights} empty={empty}>
        {(items) => (
          <div className={styles.nights}>
            {items.map((night) => (
              <article key={night.id} className={styles.dated}>
                <h2>
                  {night.slot ?? night.startedAt.slice(0, 10)} <span className="muted small">{nameOf(night.repo)}</span>
                </h2>
                <Report night={night} isBrief />
              </article>
            ))}
          </div>
        )}
      </Listed>
    </Page>
  );
}
