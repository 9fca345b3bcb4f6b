/** The import statements of all the parsed languages, closely enough to tell which modules and names a file brings in. */
const IMPORT = new RegExp(
  [
    /^(?:import|export) +(?:type +)?(?:\w+, *)?\{[^}]{0,5000}\} *from.*/, // JavaScript, over several lines
    /^(?:from +\S+ +)?import +\([^)]{0,5000}\)/, // Go and Python, over several lines
    /^(?:pub +)?use +[\w:]+[^;]{0,5000};/, // Rust
    /^(?:import|from) +[\w.*'"].*/,
    /^(?:const|let|var) +(?:\{[^}]{0,5000}\}|[\w$]+) *= *require\(.*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gm',
);

/** Splits a source into the words of its imports, and the same lines with the imports blanked. */
export function separateImports(source: string): { imports: string[]; rest: string } {
  const words = new Set<string>();
  const rest = source.replace(IMPORT, (statement) => {
    for (const word of statement.match(/[\w$-]+/g) ?? []) words.add(word);
    return statement.replace(/[^\n]+/g, '');
  });
  return { imports: [...words], rest };
}
