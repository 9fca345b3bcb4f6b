import { type RefObject, useRef, useState } from 'react';

export interface Opener {
  isOpen: boolean;
  /** For the button that opens the form, which gets the focus back. */
  button: RefObject<HTMLButtonElement | null>;
  toggle(): void;
  close(): void;
}

export function useOpener(): Opener {
  const [isOpen, setIsOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function close(): void {
    setIsOpen(false);
    button.current?.focus();
  }

  return { isOpen, button, toggle: () => setIsOpen(!isOpen), close };
}
