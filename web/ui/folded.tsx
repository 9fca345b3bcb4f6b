import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

const MOST_LINES = 5;
const MOST_CHARACTERS = 500;

/** Someone's words. Of long ones only the start shows, until the reader asks for all. */
export function Folded({ text }: { text: string }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const start = text.slice(0, MOST_CHARACTERS).split('\n', MOST_LINES).join('\n');
  if (start.length >= text.trimEnd().length) return <p className="prose">{text.trimEnd()}</p>;
  return (
    <p className="prose">
      {isOpen ? text.trimEnd() : `${start.trimEnd().toWellFormed()} …`}{' '}
      <Button look="quiet" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        {isOpen ? 'Show less' : 'Show all'}
      </Button>
    </p>
  );
}
