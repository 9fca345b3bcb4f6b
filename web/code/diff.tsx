import { type ReactNode, useMemo, useState } from 'react';
import { useHasBeenPainted } from '../state/painted.ts';
import { Button } from '../ui/button.tsx';
import { plural } from '../ui/format.ts';
import styles from './code.module.css';
import { Counts, FileDiff } from './file-diff.tsx';
import { parseAgainst } from './patch/marks.ts';

/** Enough to fill a window. These are drawn at once, and the others in the background. */
const FIRST_FILES = 8;

/** In characters: about 500 lines. */
const LONG_PATCH = 20_000;

interface DiffProps {
  /** One that git wrote. */
  patch: string;
  /** Names it for screen readers. */
  label: string;
  /** A rival patch. The changed lines that it lacks are marked. */
  against?: string;
}

export function Diff({ patch, label, against }: DiffProps): ReactNode {
  return (
    <section className={styles.diff} aria-label={label} data-long={patch.length > LONG_PATCH || undefined}>
      <Files key={patch} patch={patch} against={against} />
    </section>
  );
}

function Files({ patch, against = '' }: Omit<DiffProps, 'label'>): ReactNode {
  const files = useMemo(() => parseAgainst(patch, against), [patch, against]);
  const shown = useHasBeenPainted() ? files.length : FIRST_FILES;
  const [areOpen, setAreOpen] = useState(true);

  if (files.length === 0) return <p className="muted">No file changes.</p>;
  return (
    <>
      {files.length > 1 && (
        <div className={styles.totals}>
          {plural(files.length, 'file')}
          <Counts
            added={files.reduce((sum, file) => sum + file.added, 0)}
            removed={files.reduce((sum, file) => sum + file.removed, 0)}
          />
          <Button look="quiet" onClick={() => setAreOpen(!areOpen)}>
            {areOpen ? 'Fold all' : 'Unfold all'}
          </Button>
        </div>
      )}
      {files.slice(0, shown).map((file) => (
        // A file that becomes a link is in the patch twice: deleted, and new.
        <FileDiff key={`${file.change} ${file.path}`} file={file} isOpen={areOpen} />
      ))}
    </>
  );
}
