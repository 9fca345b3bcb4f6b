// A secret of several lines, such as a private key, cannot be recognised in a part of its file. The whole file tells.
import { REDACTED, type Scrub } from '../../../config/secrets/scrub.ts';

/** The lines of `text` that look harmless alone, and are not. */
export function secretLinesOf(text: string, scrub: Scrub): Set<string> {
  const scrubbed = scrub(text);
  if (scrubbed === text) return new Set();
  const harmless = new Set(scrubbed.split('\n'));
  return new Set(text.split('\n').filter((line) => !harmless.has(line) && scrub(line) === line));
}

/** A file's lines, any of which may be shown without the others. */
export function safeLinesOf(text: string, scrub: Scrub): string[] {
  const secret = secretLinesOf(text, scrub);
  const lines = text.replace(/\n$/, '').split('\n');
  return secret.size === 0 ? lines : lines.map((line) => (secret.has(line) ? REDACTED : line));
}

/** Scrubs the patch of a file whose text was `original`. */
export function scrubPatch(patch: string, original: string, scrub: Scrub): string {
  const secret = secretLinesOf(original, scrub);
  if (secret.size === 0) return scrub(patch);
  let isInSecret = false;
  const lines = patch.split('\n').map((line) => {
    // A hunk's header quotes an earlier line.
    if (line.startsWith('@@ ')) return line.replace(/ @@ .*/s, ' @@');
    // What is added in the place of a secret's lines is the next secret.
    isInSecret = /^[ +-]/.test(line) && (secret.has(line.slice(1)) || (isInSecret && line.startsWith('+')));
    return isInSecret ? `${line[0]}${REDACTED}` : line;
  });
  return scrub(lines.join('\n'));
}
