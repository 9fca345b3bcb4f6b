import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Git } from './git.ts';
import { createTurns } from './locks.ts';
import { toLines } from './quoting.ts';

export type BlobReader = ReturnType<typeof openBlobReader>;

/** As `readBlobs`, for one who asks thousands of times: one git process answers until `close`. */
export function openBlobReader(git: Git) {
  const inTurn = createTurns();
  let session: ReturnType<typeof converse> | undefined;

  function close(): void {
    session?.end();
    session = undefined;
  }

  async function ask(blobs: string[]): Promise<(Buffer | undefined)[]> {
    session ??= converse(git.start(['cat-file', '--batch=%(objectsize)']));
    const { send, takeLine, take } = session;
    send(toLines(blobs));
    const answers: (Buffer | undefined)[] = [];
    while (answers.length < blobs.length) {
      const size = Number(await takeLine());
      answers.push(Number.isNaN(size) ? undefined : (await take(size + 1)).subarray(0, size));
    }
    return answers;
  }

  async function read(blobs: string[]): Promise<Map<string, Buffer>> {
    const answers = await ask(blobs).catch((error: unknown) => {
      // As in a partial clone that cannot fetch. The next question goes to a new process.
      close();
      throw error;
    });
    return new Map(
      blobs.map((blob, i) => {
        const bytes = answers[i];
        if (!bytes) throw new Error(`git has no blob ${blob}.`);
        return [blob, bytes];
      }),
    );
  }

  return {
    read: async (blobs: string[]) => (blobs.length > 0 ? inTurn(() => read(blobs)) : new Map<string, Buffer>()),
    close,
  };
}

export function converse(child: ChildProcessWithoutNullStreams) {
  const chunks: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]();
  let unread: Buffer = Buffer.alloc(0);
  let complaint = '';
  child.stderr.on('data', (data) => {
    complaint = String(data).trim();
  });
  child.on('error', (error) => child.stdout.destroy(error));

  async function fill(length: number): Promise<void> {
    const parts = [unread];
    for (let size = unread.length; size < length; ) {
      const { done, value } = await chunks.next();
      if (done) throw new Error(`git cat-file ended early. ${complaint}`);
      size += value.length;
      parts.push(value);
    }
    if (parts.length > 1) unread = Buffer.concat(parts);
  }

  async function take(length: number): Promise<Buffer> {
    await fill(length);
    const taken = unread.subarray(0, length);
    unread = unread.subarray(length);
    return taken;
  }

  return {
    take,
    send: (text: string) => child.stdin.write(text),
    end: () => child.stdin.end(),

    async takeLine(): Promise<string> {
      while (!unread.includes('\n')) await fill(unread.length + 1);
      return String(await take(unread.indexOf('\n') + 1));
    },
  };
}
