/** What differs from one run of a command to the next although nothing has changed. */
const VOLATILE = new RegExp(
  [
    String.raw`\d{4}-\d\d-\d\d[T ]\d\d[:_]\d\d[\d:_.,]*`,
    String.raw`\b\d{1,2}:\d\d:\d\d(?:[.,]\d+)?`,
    String.raw`(?<![\w.])(?:\d+(?:[.,]\d+)? ?(?:[nµμum]?s|secs?|(?:milli)?seconds?|m|mins?|minutes?)(?![a-z]))+`,
    String.raw`\b(?:duration|elapsed|took|time)\w*["']?[:= ]+\d[\d.]*`,
    String.raw`\b(?:pid[:= ]+|node:)\d+`,
    String.raw`\b0x[\da-f]{6,}`,
    // These follow from the above, in what Burnish itself says about a long output.
    String.raw`\b\d+ (?:characters cut|bytes cut|bytes of output)`,
    String.raw`\.burnish-output/\S+`,
  ].join('|'),
  'gi',
);

/** For comparing the outputs of two commands. */
export function withoutTimings(output: string): string {
  return output.replace(VOLATILE, '#');
}
