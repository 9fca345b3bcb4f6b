import type { Language } from '../../workspace/syntax.ts';

/** Code to put before and after a pattern that is no whole program, so that it parses as it does in a real file. */
export const SURROUNDINGS: Partial<Record<Language, [string, string][]>> = {
  go: [
    ['func _guard() { ', ' }'],
    ['var _guard ', ' = nil'],
  ],
  java: [
    ['class _guard { Object _ = ', '; }'],
    ['class _guard { ', ' void _() {} }'],
  ],
  rust: [['fn _guard() { ', ' }']],
};

/** The pattern that was put in one of the surroundings. Of any other context, the selector may take only a part. */
export function fragmentIn(context: string): string | undefined {
  const around = Object.values(SURROUNDINGS)
    .flat()
    .find(([before, after]) => context.startsWith(before) && context.endsWith(after));
  return around && context.slice(around[0].length, -around[1].length);
}
