import { useDeferredValue, useEffect, useMemo, useState } from 'react';
import type { Line } from '../lines/line.ts';
import { languageOf } from './languages.ts';
import { type Highlighter, type Token, tokensOf } from './tokens.ts';

/** Undefined until the file's grammar has come, and for good if there is none. */
export function useTokens(lines: Line[], path: string): Map<Line, Token[]> | undefined {
  const [loaded, setLoaded] = useState<Highlighter>();
  const language = languageOf(path);

  useEffect(() => {
    if (!language) return;
    let isWanted = true;
    import('./load.ts')
      .then(({ loadHighlighter }) => loadHighlighter(language))
      .then((highlighter) => isWanted && setLoaded(() => highlighter))
      // Without its grammar, as when the connection drops, code is still readable.
      .catch(() => {});
    return () => {
      isWanted = false;
      setLoaded(undefined);
    };
  }, [language]);

  // Deferred, so that colouring gives way to scrolling and typing.
  const highlighter = useDeferredValue(loaded);
  return useMemo(() => highlighter && tokensOf(lines, highlighter), [lines, highlighter]);
}
