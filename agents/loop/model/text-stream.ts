import type { Secrets } from '../../../config/secrets/scrub.ts';

const BATCH_MS = 100;
const OPEN_KEY_BLOCK = /-----BEGIN(?![\s\S]*-----END [A-Z ]*-----)/;

/** Passes a reply's text on in scrubbed batches, each with the length of those before it. */
export function textStream(secrets: Secrets, show: (text: string, offset: number) => Promise<void>) {
  let pending = '';
  let offset = 0;
  let timer: NodeJS.Timeout | undefined;

  async function flush(length: number): Promise<void> {
    timer = undefined;
    const text = secrets.scrub(pending.slice(0, length)).toWellFormed();
    pending = pending.slice(length);
    offset += text.length;
    // This is only for display, and a lasting fault of the store shows when the reply itself is stored.
    if (text) await show(text, offset - text.length).catch(() => {});
  }

  return {
    add(text: string): void {
      pending += text;
      timer ??= setTimeout(() => flush(safeLength(pending, secrets)), BATCH_MS);
    },
    /** What is held back may be the start of a secret whose end will never come. */
    abandon: (): void => clearTimeout(timer),
    end(): Promise<void> {
      clearTimeout(timer);
      return flush(pending.length);
    },
  };
}

/** How much of `text` can be scrubbed by itself, whatever follows it. */
function safeLength(text: string, { scrub, spellings }: Secrets): number {
  let length = text.length;
  while (length > 0 && /\S/.test(text.charAt(length - 1))) length--;
  const ready = text.slice(0, length);
  // The text is cut between words, which would split only these.
  const spaced = spellings.filter((secret) => /\s/.test(secret));
  const starts = [ready.search(OPEN_KEY_BLOCK), ...spaced.map((secret) => unfinishedAt(ready, secret))];
  length = Math.min(length, ...starts.filter((start) => start >= 0));
  return scrub(text.slice(0, length)) + scrub(text.slice(length)) === scrub(text) ? length : 0;
}

/** Where an end of `text` starts that could go on to be `secret`; -1 if there is none. */
function unfinishedAt(text: string, secret: string): number {
  for (let start = Math.max(text.length - secret.length + 1, 0); start < text.length; start++) {
    if (secret.startsWith(text.slice(start))) return start;
  }
  return -1;
}
