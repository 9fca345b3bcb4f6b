import type { ReactNode } from 'react';
import { reveal } from './invisible.ts';
import styles from './reply.module.css';

/** A command as the shell will read it: whole, from left to right, and with nothing hidden. */
export function Exactly({ command }: { command: string }): ReactNode {
  return (
    <pre className={styles.command}>
      <Revealed text={command} />
    </pre>
  );
}

export function Revealed({ text }: { text: string }): ReactNode {
  return reveal(text).map((piece, index) =>
    piece.isName ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of a text have no identity but their place.
      <mark key={index} className={styles.name}>
        {piece.text}
      </mark>
    ) : (
      piece.text
    ),
  );
}
