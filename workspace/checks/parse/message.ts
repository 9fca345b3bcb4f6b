const MAX_LINES = 16;
const MAX_LINE_LENGTH = 300;
const DIFF_OR_VALUE = /^([-+]|Expected|Received|left:|right:)/;

/** Keeps a message to a few lines. In a long diff, the lines that differ outrank their context. */
export function shorten(message: string): string {
  const lines = message
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const differing = lines.filter((line, index) => index === 0 || DIFF_OR_VALUE.test(line));
  const chosen = lines.length > MAX_LINES && differing.length > 1 ? differing : lines;
  const kept = chosen.slice(0, MAX_LINES).map(clip);
  return (chosen.length > MAX_LINES ? [...kept, '…'] : kept).join('\n');
}

/** "Already defined on line 5" must stay the same violation when an edit above moves that line. */
export function withoutLineNumbers(message: string): string {
  return message
    .replace(/\b(line|row|column) \d+/gi, '$1 N')
    .replace(/(\.[a-z]{1,4}):\d+(:\d+)?/g, '$1')
    .replace(/\(\d+:\d+\)/g, '');
}

function clip(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line;
}
