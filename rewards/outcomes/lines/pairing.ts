import { type Line, linesOver, type Span, type Text } from './text.ts';

type Direction = 'next' | 'previous';

/** The fewest whole lines on each side that hold the same tokens: one and one, unless they were wrapped anew. */
export interface Match {
  before: Ends;
  after: Ends;
}

interface Ends {
  first: Line;
  last: Line;
  lines: Line[];
}

export interface Place extends Span {
  text: Text;
}

/** Which old lines became which new ones. No line is in two matches. */
export class Pairing {
  readonly ofOld = new Map<Line, Match>();
  readonly ofNew = new Map<Line, Match>();

  /** The match of free lines that starts at `old` and `now`, or ends there when going backwards. */
  find(old: Line | undefined, now: Line | undefined, direction: Direction = 'next'): Match | undefined {
    const a: Cursor = { line: old, paired: this.ofOld, lines: [], rest: '' };
    const b: Cursor = { line: now, paired: this.ofNew, lines: [], rest: '' };
    do {
      if (!fill(a, direction) || !fill(b, direction)) return undefined;
      const [short, long] = a.rest.length < b.rest.length ? [a, b] : [b, a];
      if (!(direction === 'next' ? long.rest.startsWith(short.rest) : long.rest.endsWith(short.rest))) return undefined;
      long.rest = direction === 'next' ? long.rest.slice(short.rest.length) : long.rest.slice(0, -short.rest.length);
      short.rest = '';
    } while (a.rest || b.rest);
    const [before, after] = [a, b].map(({ lines }) => endsOf(direction === 'next' ? lines : lines.reverse()));
    return before && after && { before, after };
  }

  beside({ before, after }: Match, direction: Direction): Match | undefined {
    const end = direction === 'next' ? 'last' : 'first';
    return this.find(before[end][direction], after[end][direction], direction);
  }

  /** The matches that could follow on from `match`, nearest first, for as long as `may` allows. */
  runFrom(match: Match, direction: Direction, may: (match: Match) => boolean = () => true): Match[] {
    const run: Match[] = [];
    for (let next = this.beside(match, direction); next && may(next); next = this.beside(next, direction))
      run.push(next);
    return run;
  }

  add(matches: Match[]): void {
    for (const match of matches) {
      for (const line of match.before.lines) this.ofOld.set(line, match);
      for (const line of match.after.lines) this.ofNew.set(line, match);
    }
  }

  gone = (text: Text): Line[] => text.lines.filter((line) => !this.ofOld.has(line));

  fresh = (text: Text): Line[] => text.lines.filter((line) => !this.ofNew.has(line));

  /** Where a span of an old text is now, if it is still in one piece. */
  follow(text: Text, span: Span): Place | undefined {
    const places = linesOver(text, span).map((line) => {
      const match = this.ofOld.get(line);
      return match && { text: match.after.first.text, shift: match.after.first.start - match.before.first.start };
    });
    const [first] = places;
    if (!first || places.some((place) => place?.text !== first.text || place.shift !== first.shift)) return undefined;
    return { text: first.text, start: span.start + first.shift, end: span.end + first.shift };
  }

  /** The free new lines that stand where a stretch of gone lines stood. `home` is what their file became. */
  inPlaceOf(stretch: Line[], home: Text | undefined): Line[] {
    const above = stretch[0]?.previous;
    const below = stretch.at(-1)?.next;
    const down = this.freeFrom(above ? this.ofOld.get(above)?.after.last.next : home?.lines[0], 'next');
    if (down.length > 0) return down;
    return this.freeFrom(
      below ? this.ofOld.get(below)?.after.first.previous : home?.lines.at(-1),
      'previous',
    ).reverse();
  }

  private freeFrom(start: Line | undefined, direction: Direction): Line[] {
    const lines: Line[] = [];
    for (let line = start; line && !this.ofNew.has(line); line = line[direction]) lines.push(line);
    return lines;
  }
}

interface Cursor {
  line: Line | undefined;
  paired: Map<Line, Match>;
  lines: Line[];
  /** What the other side has yet to match. */
  rest: string;
}

function fill(cursor: Cursor, direction: Direction): boolean {
  const { line, rest, paired } = cursor;
  if (rest) return true;
  if (!line || paired.has(line)) return false;
  cursor.lines.push(line);
  cursor.rest = line.key;
  cursor.line = line[direction];
  return true;
}

function endsOf(lines: Line[]): Ends | undefined {
  const [first, last] = [lines[0], lines.at(-1)];
  return first && last && { first, last, lines };
}
