/** What shows as nothing or as a space, or turns the text around. Only the space and the line break are what they seem. */
const INVISIBLE = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export interface Piece {
  text: string;
  /** The text is the name of a character, such as U+202E. */
  isName: boolean;
}

export function reveal(text: string): Piece[] {
  return text
    .split(INVISIBLE)
    .map((part, index) => (index % 2 ? { text: nameOf(part), isName: true } : { text: part, isName: false }))
    .filter((piece) => piece.text);
}

function nameOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}
