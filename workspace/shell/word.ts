/** Makes any text one word for `sh`, leaving plain words as they are. */
export function shellWord(text: string): string {
  if (/^[\w./:=,+-]+$/.test(text)) return text;
  return `'${text.replaceAll("'", "'\\''")}'`;
}
