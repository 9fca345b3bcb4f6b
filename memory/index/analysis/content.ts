import type { ContentExclusion } from '../../../store/shapes/chunk.ts';

const HEADER_LINES = 25;
const COMMENT = /^\s*(\/\/|\/?\*|#|--|<!--|""")/;
const SAYS_GENERATED =
  /@generated\b|\bgenerated\b.*\bdo not (edit|modify)\b|\b(this|the) (file|code) (is|was|has been) (auto-?|automatically )?generated\b|^\W*(auto-?|automatically )generated (by|from|file|code)\b/i;

/** Whether a program wrote this text, going by its header and the length of its lines. */
export function writtenByProgram(
  lines: string[],
  size: number,
): Extract<ContentExclusion, 'generated' | 'minified'> | undefined {
  const header = lines.slice(0, HEADER_LINES).filter((line) => COMMENT.test(line));
  if (header.some((line) => SAYS_GENERATED.test(line.slice(0, 300)))) return 'generated';
  if (size / lines.length > 250 && lines.some((line) => line.length > 2000)) return 'minified';
  return undefined;
}
