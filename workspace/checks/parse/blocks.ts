export interface Block {
  /** The named groups of the heading. */
  heading: Partial<Record<string, string>>;
  match: RegExpExecArray;
  body: string[];
}

/** Cuts lines into blocks that run from a `heading` to the next one, or to a line that matches `end`. */
export function blocksOf(lines: string[], heading: RegExp, end?: RegExp): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const line of lines) {
    const match = heading.exec(line);
    if (match) {
      open = { heading: match.groups ?? {}, match, body: [] };
      blocks.push(open);
    } else if (end?.test(line)) {
      open = undefined;
    } else {
      open?.body.push(line);
    }
  }
  return blocks;
}

/** The lines before the first that matches `stop`. */
export function linesBefore(lines: string[], stop: RegExp): string[] {
  const index = lines.findIndex((line) => stop.test(line));
  return index === -1 ? lines : lines.slice(0, index);
}

export function textBefore(lines: string[], stop: RegExp): string {
  return linesBefore(lines, stop).join('\n');
}
