import type { ReactNode } from 'react';
import type { Span } from '../../../../store/shapes/span.ts';
import { Pair } from '../pairs.tsx';

export const TEXTS = { command: 'Command', arguments: 'Arguments', result: 'Result', output: 'Output', error: 'Error' };

/** What went into a call, and what came out. */
export function SpanTexts({ span }: { span: Span }): ReactNode {
  return Object.entries(TEXTS).map(([key, name]) => (
    <Pair key={key} name={name} isWide>
      {span.detail[key] && <pre>{span.detail[key]}</pre>}
    </Pair>
  ));
}
