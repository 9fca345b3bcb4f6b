/**
 * Characters that reorder or hide text: controls, direction marks, separators and those of no width. The two joiners
 * are left alone, since emoji and several scripts need them.
 */
const INVISIBLE = /((?!\t|\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

export interface Piece {
  text: string;
  /** What to show in the place of an invisible character. */
  name?: string;
}

export function splitInvisible(text: string): Piece[] {
  const pieces = text
    .split(INVISIBLE)
    .map((part, index) => (index % 2 ? { text: part, name: nameOf(part) } : { text: part }));
  return pieces.filter((piece) => piece.text !== '');
}

function nameOf(character: string): string {
  if (character === '\r') return 'CR';
  const code = character.codePointAt(0) ?? 0;
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
