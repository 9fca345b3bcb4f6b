import { type RefCallback, useCallback, useState } from 'react';

const waiting = new Map<Element, () => void>();

/** One for the page, since a diff may have thousands of blocks. */
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) waiting.get(target)?.();
  },
  { rootMargin: '1200px 0px' },
);

/** Whether the element that gets the ref has ever come near the window. */
export function useNear(): [boolean, RefCallback<Element>] {
  const [isNear, setIsNear] = useState(false);

  const watch = useCallback((element: Element) => {
    waiting.set(element, () => setIsNear(true));
    observer.observe(element);
    return () => {
      waiting.delete(element);
      observer.unobserve(element);
    };
  }, []);

  return [isNear, watch];
}
