import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** Changes whenever `more` or the content of one of the files does. */
export async function digestOf(files: string[], more: unknown = null): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(more));
  for (const file of files) {
    for await (const chunk of createReadStream(file)) hash.update(chunk);
    hash.update('\0');
  }
  return hash.digest('hex');
}
