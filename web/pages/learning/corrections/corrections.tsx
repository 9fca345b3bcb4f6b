import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Correction, CorrectionTotals } from '../../../../shapes/learning/correction.ts';
import type { Page } from '../../../../store/page.ts';
import { path } from '../../../api/client.ts';
import { useJson, useListing } from '../../../api/queries.ts';
import { useAddress, useRepo } from '../../../state/address.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Figure, Figures } from '../../../ui/figures.tsx';
import { count, plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { RepoBadge } from '../../../ui/repositories.tsx';
import { Empty, Listed, Loaded } from '../../../ui/states.tsx';
import { Time } from '../../../ui/time.tsx';
import { Marks } from '../lessons/evidence.tsx';
import lessonStyles from '../lessons/lessons.module.css';
import { AUTHORS } from '../lessons/wording.ts';
import styles from './corrections.module.css';
import { LessonCodeView, Source, Words } from './lesson-code.tsx';

const PAGE = 5;

/** Whether telling Burnish once has been enough. */
export function Corrections(): ReactNode {
  const repo = useRepo();
  const figures = useJson<Page<Correction> & { totals: CorrectionTotals }>('/v1/corrections', {
    query: { repo, limit: 1 },
  });
  const corrections = useListing<Correction>('/v1/corrections', { query: { repo, limit: PAGE } });
  const empty = (
    <Empty title="No corrections yet">
      Tell Burnish once what it got wrong: follow up on a run, reject it with a reason, comment on its pull request, or
      change its code after the merge. <code>burnish learn</code> reads your past review comments.
    </Empty>
  );
  return (
    <Section title="Corrections" about="What people have told Burnish so far, and whether once was enough.">
      <Loaded query={figures}>
        {({ totals }) => (
          <>
            <Totals {...totals} />
            <Listed listing={corrections} empty={empty}>
              {(items) => (
                <ul className={lessonStyles.list}>
                  {items.map((correction) => (
                    <CorrectionItem key={correction.id} correction={correction} />
                  ))}
                </ul>
              )}
            </Listed>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Totals({ given, stopped, repeated }: CorrectionTotals): ReactNode {
  return (
    <Figures>
      <Figure label="Corrections given" value={count(given)}>
        in people's words or edits
      </Figure>
      <Figure label="Slips stopped" value={count(stopped)}>
        before a person saw them
      </Figure>
      <Figure label="Had to be repeated" value={count(repeated)}>
        said again after it was learned
      </Figure>
    </Figures>
  );
}

function CorrectionItem({ correction }: { correction: Correction }): ReactNode {
  const { id, text, source, citations, stopped, repeated } = correction;
  const address = useAddress();
  const [isOpen, setIsOpen] = useState(false);
  const origin = source === 'correction' ? citations.find(({ signal }) => signal !== 'run') : undefined;
  return (
    <li className={styles.correction}>
      <div className={lessonStyles.text}>
        <Link href={address(path`/learning/lessons/${id}`)}>{text}</Link>
      </div>
      {origin?.words && <Words text={origin.words} />}
      <div className={lessonStyles.facts}>
        <Marks lesson={correction} />
        {stopped > 0 && <Badge tone="good">{plural(stopped, 'slip')} stopped</Badge>}
        {repeated > 0 && <Badge tone="bad">Repeated {repeated > 1 ? `${count(repeated)} times` : 'once'}</Badge>}
        <RepoBadge repo={correction.repo} />
        {origin ? (
          <Source citation={origin} />
        ) : (
          <span>
            {AUTHORS[source]}, <Time at={correction.createdAt} />
          </span>
        )}
      </div>
      {stopped + repeated + citations.flatMap(({ code }) => code).length > 0 && (
        <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
          <summary className="muted small">Show the code</summary>
          {isOpen && <LessonCodeView id={id} heading="h3" told={origin} />}
        </details>
      )}
    </li>
  );
}
