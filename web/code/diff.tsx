import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { plural } from '../ui/format.ts';
import styles from './code.module.css';
import { Counts, FileDiff } from './file-diff.tsx';
import { parsePatch } from './patch/parse.ts';

/** These are drawn at once, and the others in the background. */
const FIRST_FILES = 20;

/** `patch` is one that git wrote. `label` names it for screen readers. */
export function Diff({ patch, label }: { patch: string; label: string }): ReactNode {
  return (
    <section className={styles.diff} aria-label={label}>
      <Files key={patch} patch={patch} />
    </section>
  );
}

function Files({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => parsePatch(patch), [patch]);
  const shown = useDeferredValue(files.length, FIRST_FILES);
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
