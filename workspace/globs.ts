import picomatch from 'picomatch';

/** Matches as people mean a glob: `*.ts` at any depth, and a folder's name for all that is in it. */
export function globMatcher(glob: string): (file: string) => boolean {
  if (/^![^(]/.test(glob)) {
    const matches = globMatcher(glob.slice(1));
    return (file) => !matches(file);
  }
  const pattern = glob.replace(/^(\.?\/|\.$)/, '').replace(/\/$/, '') || '**';
  const anywhere = pattern.includes('/') ? pattern : `**/${pattern}`;
  // In `app/(shop)/[...slug]`, the brackets are part of the names.
  const readings = [anywhere, anywhere.replace(/[[\]()]/g, '\\$&')];
  const matches = picomatch([...readings, ...readings.map((reading) => `${reading}/**`)], { dot: true });
  return (file) => matches(file);
}
