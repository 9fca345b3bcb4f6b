import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

/** How many lines are drawn at first, and added at each asking. */
const PAGE = 200;
const NEAR_THE_END_PX = 24;

interface ReadingPlace {
  scroller: RefObject<HTMLElement | null>;
  /** The first line to draw. */
  first: number;
  isFollowing: boolean;
  follow(): void;
  stay(): void;
  onScroll(): void;
  showEarlier(): void;
}

/** Keeps the end of a growing list in view while the reader is there. Elsewhere, nothing moves under their eyes. */
export function useReadingPlace(length: number): ReadingPlace {
  const scroller = useRef<HTMLElement>(null);
  const [held, hold] = useState<number>();
  const first = held ?? Math.max(length - PAGE, 0);
  const toRestore = useRef<number>(undefined);

  useLayoutEffect(() => {
    const fromTheEnd = held === undefined ? 0 : toRestore.current;
    toRestore.current = undefined;
    if (fromTheEnd !== undefined) scroller.current?.scrollTo(0, scroller.current.scrollHeight - fromTheEnd);
  });

  return {
    scroller,
    first,
    isFollowing: held === undefined,
    follow: () => hold(undefined),
    stay: () => hold(first),
    onScroll() {
      const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
      hold(scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX ? undefined : first);
    },
    showEarlier() {
      const { scrollHeight = 0, scrollTop = 0 } = scroller.current ?? {};
      toRestore.current = scrollHeight - scrollTop;
      hold(Math.max(first - PAGE, 0));
    },
  };
}
