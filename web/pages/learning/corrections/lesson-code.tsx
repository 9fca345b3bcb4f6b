import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Excerpt as Cited, LessonCode } from '../../../../shapes/learning/correction.ts';
import type { Citation } from '../../../../shapes/learning/lesson.ts';
import { path } from '../../../api/client.ts';
import { useJson } from '../../../api/queries.ts';
import { Revealed } from '../../../code/revealed.tsx';
import { useAddress } from '../../../state/address.ts';
import { Folded } from '../../../ui/folded.tsx';
import { count, firstLine, shortCommit } from '../../../ui/format.ts';
import { onDemand } from '../../../ui/on-demand.tsx';
import { Loaded, ShowMore } from '../../../ui/states.tsx';
import { Time } from '../../../ui/time.tsx';
import lessonStyles from '../lessons/lessons.module.css';
import { SIGNALS } from '../lessons/wording.ts';
import styles from './corrections.module.css';

const Excerpt = onDemand(async () => (await import('../../../code/excerpt.tsx')).Excerpt);

const SLIPS = { atFirst: 5, most: 100 };
const MISSING = {
  gone: 'Git no longer has these lines.',
  hidden: '.burnishignore hides this file.',
};

interface LessonCodeProps {
  id: string;
  heading: 'h2' | 'h3';
  /** The citation whose words the reader has seen already. */
  told?: Citation;
}

/** Where a lesson was learned, what it has stopped, and where it was said again. */
export function LessonCodeView({ id, heading, told }: LessonCodeProps): ReactNode {
  const [most, setMost] = useState(SLIPS.atFirst);
  const query = useJson<LessonCode>(path`/v1/lessons/${id}/code`, { query: { slips: most } });
  const listOf = (citations: LessonCode['citations']) =>
    citations.map((citation, index) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: citations are only ever added to.
      <li key={index}>
        <div className={lessonStyles.facts}>
          <Source citation={citation} />
        </div>
        {citation.words && !(citation.at === told?.at && citation.words === told.words) && (
          <Words text={citation.words} />
        )}
        <Excerpts code={citation.code} />
      </li>
    ));

  return (
    <Loaded query={query}>
      {({ citations, slips, stopped }) => (
        <div className={styles.parts}>
          <Part heading={heading} title="Learned from">
            {listOf(citations.filter(({ repeat }) => !repeat))}
          </Part>
          <Part
            heading={heading}
            title="Slips stopped"
            after={
              <>
                <ShowMore
                  hasMore={slips.length < Math.min(stopped, SLIPS.most)}
                  isBusy={query.isPlaceholderData}
                  onMore={() => setMost(Math.min(most * 3, SLIPS.most))}
                />
                {stopped > SLIPS.most && <p className="muted small">There are {count(stopped)} in all.</p>}
              </>
            }
          >
            {slips.map((slip) => (
              <SlipItem key={slip.runId} slip={slip} />
            ))}
          </Part>
          <Part heading={heading} title="Said again">
            {listOf(citations.filter(({ repeat }) => repeat))}
          </Part>
        </div>
      )}
    </Loaded>
  );
}

interface PartProps extends Pick<LessonCodeProps, 'heading'> {
  title: string;
  children: ReactNode[];
  after?: ReactNode;
}

function Part({ heading: Heading, title, children, after }: PartProps): ReactNode {
  if (children.length === 0) return null;
  return (
    <div className={styles.part}>
      <Heading>{title}</Heading>
      <ul aria-label={title}>{children}</ul>
      {after}
    </div>
  );
}

function SlipItem({ slip }: { slip: LessonCode['slips'][number] }): ReactNode {
  const { runId, request, attempt, stoppedBy, places, code } = slip;
  const address = useAddress();
  const unshown = places.filter(({ file }) => !code.some((excerpt) => excerpt.file === file)).map(({ file }) => file);
  return (
    <li>
      <div className={lessonStyles.facts}>
        <span>
          By the {stoppedBy === 'guard' ? 'guard' : 'Reviewer'}, <Time at={slip.at} />:{' '}
          <Link href={address(path`/requests/${runId}/attempts/${attempt}`)}>{firstLine(request) || runId}</Link>
        </span>
      </div>
      <Excerpts code={code} marked={places} />
      {unshown.length > 0 && (
        <p className="muted small">
          {code.length > 0 ? 'Also in' : 'In'} <Revealed text={[...new Set(unshown)].join(', ')} />
        </p>
      )}
    </li>
  );
}

/** A slip's code has its places `marked`; any other is a citation's. */
function Excerpts({ code, marked }: { code: Cited[]; marked?: { file: string; line?: number }[] }): ReactNode {
  return code.map(({ commit, file, startLine, text, missing, faulty }) => {
    const lines = marked?.flatMap((place) => (place.file === file && place.line) || []);
    const title = (
      <code className="muted">
        <Revealed text={file} /> at {shortCommit(commit)}
        {!marked && (faulty ? ', objected to' : ', as corrected')}
      </code>
    );
    return (
      <Excerpt
        key={`${commit} ${file} ${startLine}`}
        title={title}
        path={file}
        startLine={startLine}
        code={text}
        whyLost={missing && MISSING[missing]}
        marked={lines}
      />
    );
  });
}

export function Words({ text }: { text: string }): ReactNode {
  return (
    <blockquote className={styles.words}>
      <Folded text={text} />
    </blockquote>
  );
}

/** Who said it, in what way, and when. */
export function Source({ citation }: { citation: Omit<Citation, 'code'> }): ReactNode {
  const { signal, at, runId, commit, url, author } = citation;
  const address = useAddress();
  let name: ReactNode = SIGNALS[signal];
  if (url && /^https?:\/\//i.test(url)) {
    name = (
      <a href={url} rel="noreferrer">
        {name}
      </a>
    );
  } else if (runId) name = <Link href={address(path`/requests/${runId}`)}>{name}</Link>;
  return (
    <span>
      {name}
      {author && ` by ${author}`}
      {commit && ` in ${shortCommit(commit)}`}, <Time at={at} />
    </span>
  );
}
