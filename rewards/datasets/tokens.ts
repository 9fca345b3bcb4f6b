import { type Turn, textOf } from './examples/turns.ts';

const PIECE = /[A-Z]?[a-z]{1,6}|[A-Z]{1,2}| {2,8}|[^ ]/g;
/** What a chat template adds around a message. */
const TOKENS_OF_FRAME = 8;

/** The trainer's tokenizer is not known, so this errs on the high side: every digit and sign counts as a token. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return (text.match(PIECE)?.length ?? 0) + Math.ceil(extraBytes / 2);
}

export function tokensOf(turns: Turn[]): number {
  const framesOf = (turn: Turn) => 1 + (turn.role === 'assistant' ? 2 * turn.calls.length : 0);
  return turns.reduce((sum, turn) => sum + estimateTokens(textOf(turn)) + TOKENS_OF_FRAME * framesOf(turn), 0);
}
