import type { SyntaxNode } from './syntax-tree.ts';

/** Maps an offset in `source` to its line, counted from 1. */
export function lineFinder(source: string): (offset: number) => number {
  const breaks: number[] = [];
  for (let at = source.indexOf('\n'); at !== -1; at = source.indexOf('\n', at + 1)) breaks.push(at);
  return (offset) => {
    let low = 0;
    let high = breaks.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks[middle] ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/**
 * Maps an offset to the comments directly above it. It goes by the text and not by the tree, because a grammar may
 * hang a comment on any node near it.
 */
export function commentFinder(source: string, comments: SyntaxNode[]): (offset: number) => string[] {
  const commentsByEnd = new Map(comments.map((comment) => [comment.start + comment.text.trimEnd().length, comment]));
  return (offset) => {
    const found: string[] = [];
    let gap = gapBefore(source, offset);
    while (gap.lineBreaks < 2) {
      const comment = commentsByEnd.get(gap.start);
      if (!comment) break;
      gap = gapBefore(source, comment.start);
      const trailsOtherCode = gap.start > 0 && gap.lineBreaks === 0;
      if (trailsOtherCode) break;
      found.push(comment.text.trimEnd());
    }
    return found.reverse();
  };
}

/** The white space that ends at `offset`. */
function gapBefore(source: string, offset: number): { start: number; lineBreaks: number } {
  let start = offset;
  let lineBreaks = 0;
  while (/\s/.test(source.charAt(start - 1))) {
    start--;
    if (source[start] === '\n') lineBreaks++;
  }
  return { start, lineBreaks };
}
