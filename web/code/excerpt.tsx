import { type ReactNode, useMemo } from 'react';
import styles from './code.module.css';
import { digitsOf, excerptLines } from './lines/line.ts';
import { Lines } from './lines/lines.tsx';

interface ExcerptProps {
  title: ReactNode;
  path: string;
  startLine: number;
  /** Null when the lines are lost. */
  code: string | null;
  whyLost?: string;
  /** The numbers of the lines that it is about. */
  marked?: number[];
}

/** Some lines of a file, numbered and highlighted. */
export function Excerpt({ title, path, startLine, code, whyLost, marked }: ExcerptProps): ReactNode {
  const lines = useMemo(
    () => excerptLines(code ?? '', startLine).map((line) => ({ ...line, isMarked: marked?.includes(line.after ?? 0) })),
    [code, startLine, marked],
  );
  return (
    <figure className={styles.file}>
      <figcaption className={styles.title}>{title}</figcaption>
      {code === null ? (
        <p className={styles.lost}>{whyLost ?? 'These lines can no longer be found.'}</p>
      ) : (
        <Lines lines={lines} path={path} digits={digitsOf(lines)} gutter="one" />
      )}
    </figure>
  );
}
