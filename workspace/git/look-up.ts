// A coordinator asks what a name stands for several times a run. One git answers all who ask within a moment.
import { CONFIGURED_FOR_MS, configurationOf, HASH } from './ask-once.ts';
import { converse } from './blob-reader.ts';
import { type Git, isBusy } from './git.ts';
import { createTurns } from './locks.ts';
import { toLines } from './quoting.ts';

type LookUp = (names: string[]) => Promise<string[]>;

const ARGS = ['cat-file', '--batch-check=%(objectname)'];
const open = new Map<string, LookUp>();

/** The hash of each name, or undefined where there is none. Git reads the refs anew for each. No name may hold a line end. */
export async function lookUp(git: Git, names: string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const key = isBusy() && configurationOf(git);
  // A name that git cannot make sense of ends it, and with it the questions of others.
  const shared = key ? await (open.get(key) ?? begin(git, key))(names).catch(() => undefined) : undefined;
  const lines = shared ?? (await git.text(ARGS, { input: toLines(names) })).split('\n');
  return lines.map((line) => (HASH.test(line) ? line : undefined));
}

function begin(git: Git, key: string): LookUp {
  const { send, takeLine, end } = converse(git.start(ARGS));
  const inTurn = createTurns();
  const ask: LookUp = (names) => {
    // At once: were each question to wait for the last one's answer, a busy event loop would get through too few.
    send(toLines(names));
    return inTurn(async () => {
      const lines: string[] = [];
      while (lines.length < names.length) lines.push((await takeLine()).trim());
      return lines;
    });
  };
  open.set(key, ask);
  setTimeout(() => {
    open.delete(key);
    void inTurn(async () => end());
  }, CONFIGURED_FOR_MS);
  return ask;
}
