import { objectArguments } from '../messages.ts';
import type { RawCall } from '../protocol.ts';
import type { Call } from './shapes.ts';

export interface SignedCall extends RawCall {
  index?: number | null;
  extra?: unknown;
}

export function wholeCall({ index, id, function: called, extra_content: extra }: Call): SignedCall {
  const given = called?.arguments ?? {};
  return { index, id, name: called?.name, arguments: typeof given === 'string' ? given : JSON.stringify(given), extra };
}

/** Joins streamed pieces into calls. Servers leave out or reuse the index and the id, and some repeat the name. */
export function joinCalls(pieces: readonly Call[]): SignedCall[] {
  const calls: SignedCall[] = [];
  for (const given of pieces) {
    const piece = wholeCall({ ...given, function: { ...given.function, arguments: given.function?.arguments ?? '' } });
    const call = candidateFor(piece, calls);
    if (!call || startsAnother(piece, call)) {
      calls.push(piece);
      continue;
    }
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.arguments += piece.arguments;
    call.extra ??= piece.extra;
  }
  return calls.filter((call, position) => !isLeftover(call, calls.slice(0, position)));
}

function candidateFor({ index, id, name }: SignedCall, calls: SignedCall[]): SignedCall | undefined {
  const named = id ? calls.findLast((call) => call.id === id) : undefined;
  if (typeof index !== 'number') return named ?? calls.at(-1);
  const numbered = calls.filter((call) => call.index === index);
  if (named && numbered.includes(named)) return named;
  // A piece with a new index and nothing else to its name can only go on with the call before it.
  return numbered.at(-1) ?? (id || name ? undefined : calls.findLast((call) => !objectArguments(call)));
}

function startsAnother(piece: SignedCall, call: SignedCall): boolean {
  if (!piece.name || !call.name) return false;
  if (piece.name !== call.name || (piece.id && call.id && piece.id !== call.id)) return true;
  return call.arguments.trimEnd().endsWith('}') && objectArguments(call) !== undefined;
}

/** A piece that says nothing, or only the name again after the call was complete. */
function isLeftover(call: SignedCall, earlier: SignedCall[]): boolean {
  if (call.arguments !== '') return false;
  if (!call.name) return !call.id;
  return earlier.some(
    ({ id, index, name }) => name === call.name && index === call.index && (!call.id || id === call.id),
  );
}
