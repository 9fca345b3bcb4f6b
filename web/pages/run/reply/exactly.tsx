import type { ReactNode } from 'react';
import { reveal } from './invisible.ts';
import styles from './reply.module.css';

/** A command as the shell will read it: whole, from left to right, and with nothing hidden. */
export function Exactly({ command }: { command: string }): ReactNode {
  return (
    <pre className={styles.command}>
      {reveal(command).map(({ text, isName }, index) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text have no identity but their place.
        isName ? <mark key={index}>{text}</mark> : text,
      )}
    </pre>
  );
}
