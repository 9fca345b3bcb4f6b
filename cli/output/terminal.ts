// Lines pass through here, so that no text from a model or a repository can send the terminal a command.

/** Private-use characters stand for styles until a line is printed, when real escapes have been removed from it. */
const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
const MARK = 0xf0000;
const MARKS = /[\u{F0000}-\u{F0040}]/gu;
const CONTROLS = /[^\P{Cc}\n\t]/gu;

export function paint(style: keyof typeof STYLES, text: string): string {
  return `${String.fromCodePoint(MARK + STYLES[style])}${text}${String.fromCodePoint(MARK)}`;
}

export function printLine(text: string): void {
  write(process.stdout, text);
}

export function progress(text: string): void {
  write(process.stderr, text);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

function write(stream: NodeJS.WriteStream, text: string): void {
  const hasColours = stream.isTTY && stream.hasColors();
  const toEscape = (mark: string) => (hasColours ? `\u001b[${(mark.codePointAt(0) ?? MARK) - MARK}m` : '');
  stream.write(`${text.replace(CONTROLS, '').replace(MARKS, toEscape)}\n`);
}

// A reader such as `head` may close the pipe early, and that is no reason to drop a run half way.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}
