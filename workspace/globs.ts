import picomatch from 'picomatch';

/** Matches as people mean a glob: `*.ts` at any depth, and a folder's name for all that is in it. */
export function globMatcher(glob: string): (file: string) => boolean {
  if (isExclusion(glob)) {
    const matches = globMatcher(glob.slice(1));
    return (file) => !matches(file);
  }
  const matches = picomatch(readingsOf(glob), { dot: true });
  return (file) => matches(file);
}

/** The strict globs, from the root, that together match what people mean by `glob`. */
export function readingsOf(glob: string): string[] {
  const pattern = glob.replace(/^(\.?\/|\.$)/, '').replace(/\/$/, '') || '**';
  const anywhere = pattern.includes('/') ? pattern : `**/${pattern}`;
  // In `app/(shop)/[...slug]`, the brackets are part of the names.
  const readings = new Set([anywhere, anywhere.replace(/[[\]()]/g, '\\$&')]);
  return [...readings].flatMap((reading) => (reading.endsWith('/**') ? [reading] : [reading, `${reading}/**`]));
}

export const isExclusion = (glob: string): boolean => /^![^(]/.test(glob);

/** Matches the files that any glob matches, less those that a `!glob` rules out. Those alone leave all other files. */
export function globsMatcher(globs: string[]): (file: string) => boolean {
  const includes = globs.filter((glob) => !isExclusion(glob)).map(globMatcher);
  const spares = globs.filter(isExclusion).map(globMatcher);
  const isAll = includes.length === 0 && spares.length > 0;
  return (file) => (isAll || includes.some((has) => has(file))) && spares.every((has) => has(file));
}
