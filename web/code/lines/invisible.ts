const INVISIBLE = {
  /** Controls, direction marks, separators and those of no width. Emoji and several scripts need the two joiners. */
  code: /((?!\t|\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u,
  /** Also all that passes for a space. A person is about to approve it, so only spaces and line breaks may stay. */
  command: /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u,
};

export type TextKind = keyof typeof INVISIBLE;

export interface Piece {
  text: string;
  /** What to show in the place of an invisible character. */
  name?: string;
}

export function splitInvisible(text: string, kind: TextKind = 'code'): Piece[] {
  const pieces = text
    .split(INVISIBLE[kind])
    .map((part, index) => (index % 2 ? { text: part, name: nameOf(part) } : { text: part }));
  return pieces.filter((piece) => piece.text !== '');
}

function nameOf(character: string): string {
  if (character === '\r') return 'CR';
  const code = character.codePointAt(0) ?? 0;
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
