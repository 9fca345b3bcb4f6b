import type { ReactNode } from 'react';
import styles from './pairs.module.css';

export function Pairs({ children }: { children: ReactNode }): ReactNode {
  return <dl className={styles.pairs}>{children}</dl>;
}

/** A fact under its name. Without `children` it takes no room; a wide one has a line of its own. */
export function Pair({ name, isWide, children }: { name: string; isWide?: boolean; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div className={isWide ? styles.wide : undefined}>
      <dt className="muted small">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
