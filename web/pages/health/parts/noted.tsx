import type { ReactNode } from 'react';

/** A table's cell with a note under it, such as what a rate is of. */
export function Noted({ note, children }: { note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <div>{children}</div> {note && <div className="muted small">{note}</div>}
    </>
  );
}
