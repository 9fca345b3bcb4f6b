import type { ReactNode } from 'react';
import styles from './figures.module.css';

/** A strip of headline figures. */
export function Figures({ children }: { children: ReactNode }): ReactNode {
  return <dl className={styles.figures}>{children}</dl>;
}

/** `children` is a note under the value: what it is of, or what it was before. */
export function Figure({
  label,
  value,
  children,
}: {
  label: string;
  value: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className={styles.figure}>
      <dt>{label}</dt>
      <dd className={styles.value}>{value}</dd>
      {children && <dd className="muted small">{children}</dd>}
    </div>
  );
}
