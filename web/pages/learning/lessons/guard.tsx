import type { ReactNode } from 'react';
import type { Guard, Replay } from '../../../../shapes/learning/guard.ts';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import { path, post } from '../../../api/client.ts';
import { useAction } from '../../../api/queries.ts';
import { Revealed } from '../../../code/revealed.tsx';
import { Button } from '../../../ui/button.tsx';
import { count, plural, shortCommit } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { Failure, Notice, WithCommands } from '../../../ui/states.tsx';
import { type Column, Table } from '../../../ui/table.tsx';
import styles from './lessons.module.css';

export function GuardSection({ lesson, guard }: { lesson: Lesson; guard: Guard }): ReactNode {
  const { enforced, why, language, rule, constraints, utils, replay } = guard;
  const toggle = useAction(() => post(path`/v1/lessons/${lesson.id}/${enforced ? 'advise' : 'enforce'}`));
  const isActive = lesson.status === 'active';
  const actions = isActive && (
    <Button needs="admin" isBusy={toggle.isPending} onClick={() => toggle.mutate()}>
      {enforced ? 'Make it advice' : 'Enforce it'}
    </Button>
  );
  const effect = enforced
    ? 'Enforced: a new line that matches the rule rejects the attempt, unless the Reviewer dismisses it with a reason.'
    : 'Advice: the lesson is still given, and the rule blocks nothing.';
  return (
    <Section
      title="Guard"
      about={isActive ? effect : 'It checks nothing while the lesson is not active.'}
      actions={actions}
    >
      <Failure error={toggle.error} />
      {!enforced && why && (
        <Notice tone="warn">
          <p className="prose">
            <WithCommands text={why} />
          </p>
        </Notice>
      )}
      <figure className={styles.rule}>
        <figcaption className="muted small">The ast-grep rule, for {language}</figcaption>
        <pre className="prose">
          <Revealed
            text={JSON.stringify(constraints || utils ? { rule, constraints, utils } : rule, null, 2)}
            kind="command"
          />
        </pre>
      </figure>
      {replay && replay.commits > 0 && <Flagged {...replay} />}
    </Section>
  );
}

const COLUMNS: Column<Replay['flagged'][number]>[] = [
  { heading: 'Commit', cell: ({ commit }) => <code>{shortCommit(commit)}</code> },
  {
    heading: 'Place',
    cell: ({ file, line }) => (
      <code>
        <Revealed text={`${file}:${line}`} />
      </code>
    ),
  },
  {
    heading: 'Code',
    isWide: true,
    cell: ({ code }) => (
      <code className="prose">
        <Revealed text={code.trim()} kind="command" />
      </code>
    ),
  },
];

function Flagged({ commits, flaggedCommits, flagged }: Replay): ReactNode {
  const rows = flagged.map((row, index) => ({ ...row, index }));
  return (
    <>
      <p>
        It would have flagged {flaggedCommits > 0 ? count(flaggedCommits) : 'none'} of the last{' '}
        {plural(commits, 'commit')}.
      </p>
      {rows.length > 0 && (
        <Table<(typeof rows)[number]>
          stacks
          label="What it would have flagged"
          columns={COLUMNS}
          rows={rows}
          keyOf={({ index }) => index}
        />
      )}
    </>
  );
}
