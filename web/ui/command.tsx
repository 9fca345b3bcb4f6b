import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './button.tsx';
import styles from './command.module.css';

const CONFIRMATION_MS = 2000;

/** A command for the user's terminal, with a button that copies it. */
export function Command({ text }: { text: string }): ReactNode {
  const [isCopied, setIsCopied] = useState(false);
  const code = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setIsCopied(true);
      setTimeout(() => setIsCopied(false), CONFIRMATION_MS);
    } catch {
      // A page that came over plain HTTP from another machine has no clipboard, but its user does.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }

  return (
    <span className={styles.command}>
      <code ref={code}>{text}</code>
      <Button look="quiet" aria-label={isCopied ? 'Copied' : 'Copy the command'} title="Copy" onClick={copy}>
        {isCopied ? <Check /> : <Copy />}
      </Button>
    </span>
  );
}
