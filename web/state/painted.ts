import { startTransition, useEffect, useState } from 'react';

/**
 * Turns true, in the background, once the component has been on the screen for a frame. `useDeferredValue` does not
 * wait for that, and its work would hold up what the first frame sets off.
 */
export function useHasBeenPainted(): boolean {
  const [hasBeenPainted, setHasBeenPainted] = useState(false);
  useEffect(() => {
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => startTransition(() => setHasBeenPainted(true)));
    });
    return () => cancelAnimationFrame(frame);
  }, []);
  return hasBeenPainted;
}
