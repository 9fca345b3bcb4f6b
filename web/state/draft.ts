import { useState } from 'react';
import { inStorage } from './preference.ts';

/** Text that has not been sent. It outlasts a reload, a look at another page, and signing in again. */
export function useDraft(name: string): [string, (text: string) => void] {
  const key = `burnish.draft.${name}`;
  const [text, setText] = useState(() => inStorage(() => sessionStorage.getItem(key)) ?? '');

  function write(next: string): void {
    inStorage(() => (next ? sessionStorage.setItem(key, next) : sessionStorage.removeItem(key)));
    setText(next);
  }

  return [text, write];
}
