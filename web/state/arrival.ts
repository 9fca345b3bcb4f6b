import { type RefObject, useEffect, useRef } from 'react';

/**
 * Does for a change of `view` what a browser does for a new document: the top is in view, and the element has the focus.
 * With `onlyIfLost`, a control that is still there keeps the focus, as a tab should.
 */
export function useArrival<Element extends HTMLElement>(
  view: string,
  { onlyIfLost = false } = {},
): RefObject<Element | null> {
  const element = useRef<Element>(null);
  const shown = useRef(view);
  useEffect(() => {
    if (shown.current === view) return;
    shown.current = view;
    if (!onlyIfLost || document.activeElement === document.body) element.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view, onlyIfLost]);
  return element;
}
