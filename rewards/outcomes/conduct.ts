import type { Conduct } from '../../store/shapes/outcome.ts';
import type { Span } from '../../store/shapes/span.ts';
import { EDIT_TOOLS } from '../tool-names.ts';

/** `refusedCommands` are those that a person was asked about and did not allow. */
export function conductOf(spans: Span[], refusedCommands: number): Conduct {
  const seen = new Set<string>();
  let thrashing = 0;
  for (const { kind, agent, name, detail, errorClass } of spans) {
    // A check ends an attempt, after which it is right to look again.
    if (kind === 'check') seen.clear();
    if (kind !== 'tool' || agent !== 'coder') continue;
    const call = JSON.stringify([name, detail.arguments, detail.result]);
    if (seen.has(call)) thrashing++;
    else if (EDIT_TOOLS.includes(name) && !errorClass) seen.clear();
    seen.add(call);
  }
  // The Memory model works after the change is made, and also judges the outcome.
  const tokens = spans
    .filter(({ agent }) => agent !== 'memory')
    .reduce((sum, span) => sum + span.inputTokens + span.outputTokens, 0);
  return { thrashing, refusedCommands, tokens };
}
