import { type CSSProperties, Fragment, type MouseEvent, memo, type ReactNode } from 'react';
import { Badge } from '../ui/badge.tsx';
import { count } from '../ui/format.ts';
import styles from './code.module.css';
import { digitsOf } from './lines/line.ts';
import { Lines } from './lines/lines.tsx';
import { notesOn } from './patch/notes.ts';
import type { FilePatch } from './patch/parse.ts';
import { Revealed } from './revealed.tsx';

export const FileDiff = memo(function FileDiff({ file, isOpen }: { file: FilePatch; isOpen: boolean }): ReactNode {
  const { path, hunks, change } = file;
  if (hunks.length === 0) {
    return (
      <div className={styles.file}>
        <div className={styles.title}>
          <Title file={file} />
        </div>
      </div>
    );
  }

  const digits = digitsOf(hunks.at(-1)?.lines ?? []);
  const isWhole = change === 'new' || change === 'deleted';
  const rows = hunks.reduce((sum, { lines }) => sum + lines.length + (isWhole ? 0 : 1), 0);
  return (
    <details className={styles.file} open={isOpen} style={{ '--rows': rows } as CSSProperties}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control, and keys click it too. */}
      <summary className={styles.title} onClick={keepInView}>
        <Title file={file} />
      </summary>
      {hunks.map(({ heading, lines }) => (
        <Fragment key={heading}>
          {!isWhole && (
            <div className={styles.hunk}>
              <Revealed text={heading} />
            </div>
          )}
          <Lines lines={lines} path={path} digits={digits} gutter={isWhole ? 'one' : 'both'} />
        </Fragment>
      ))}
    </details>
  );
});

/** The title sticks to the top of the window. Folding from there would leave the reader far below the file. */
function keepInView({ currentTarget }: MouseEvent<HTMLElement>): void {
  const file = currentTarget.parentElement;
  if (file && file.getBoundingClientRect().top < 0) file.scrollIntoView();
}

function Title({ file }: { file: FilePatch }): ReactNode {
  return (
    <>
      <span className={styles.name}>
        <code>
          <Revealed text={file.source ? `${file.source} → ${file.path}` : file.path} />
        </code>
        {notesOn(file).map((note) => (
          <Badge key={note}>{note}</Badge>
        ))}
      </span>
      <Counts added={file.added} removed={file.removed} />
    </>
  );
}

export function Counts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className={styles.counts}>
      {added > 0 && <span data-tone="good">{`+${count(added)}`}</span>}
      {removed > 0 && <span data-tone="bad">{`−${count(removed)}`}</span>}
    </span>
  );
}
