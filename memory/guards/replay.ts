import { REDACTED, type Scrub } from '../../config/secrets/scrub.ts';
import { secretLinesOf } from '../../rewards/datasets/git/secret-lines.ts';
import type { Replay } from '../../shapes/learning/guard.ts';
import { listFiles } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { type Checkout, editsOf, wholeFiles } from './edits.ts';
import type { Matcher } from './matcher/matcher.ts';
import {
  byLine,
  describeFault,
  isInScope,
  languagesOf,
  openScanner,
  type Scanner,
  type Scoped,
  type Slip,
} from './scanner.ts';

export const REPLAYED_COMMITS = 200;
/** The share of people's commits that a guard may flag and still be taken for the team's way. */
export const QUIET = 0.02;
/** One or two can be exceptions. */
export const LEAST_TIMES = 3;
const COMMITS_AT_ONCE = 25;
/** About five seconds of work. Unlike a clock, it stops at the same commit on every machine. */
const MOST_PARSED_BYTES = 30_000_000;
const MOST_SURVEYED_FILES = 500;
const KEPT = { lines: 50, linesOfCommit: 5, characters: 200 };

export interface Scene extends Checkout {
  scrub: Scrub;
}

/** What the guard would have flagged in the last 200 commits that `tip` reaches, or why it cannot run. */
export async function replayGuard(
  matcher: Matcher,
  scene: Scene,
  scoped: Scoped,
  tip: string,
): Promise<Replay | { error: string }> {
  // A first commit has no new lines to speak of: in a shallow clone it is the whole repository.
  const listed = await scene.git.text([
    'rev-list',
    '--min-parents=1',
    '--max-parents=1',
    `--max-count=${REPLAYED_COMMITS}`,
    tip,
    '--',
  ]);
  const scanner = openScanner(matcher, [scoped]);
  const replay: Replay = { commits: 0, flaggedCommits: 0, flagged: [] };

  for await (const { commit, slips } of slipsOfCommits(scene, scanner, {
    commits: listed.match(/\w+/g) ?? [],
    guards: [scoped],
  })) {
    const [fault] = scanner.faults;
    if (fault) return { error: describeFault(fault) };
    replay.commits++;
    if (slips.length > 0) replay.flaggedCommits++;
    for (const { source, line } of slips.slice(0, Math.min(KEPT.linesOfCommit, KEPT.lines - replay.flagged.length))) {
      replay.flagged.push({ commit, file: source.path, line, code: quote(scene, source, line) });
    }
    if (scanner.parsedBytes() > MOST_PARSED_BYTES) break;
  }
  return replay;
}

/** How much of a commit's code the guard matches. Of a large repository, files are taken at even steps. */
export async function surveyCode(
  matcher: Matcher,
  checkout: Checkout,
  scoped: Scoped,
  commit: string,
): Promise<{ files: number; flaggedFiles: number; places: number } | { error: string }> {
  const languages = new Set<string | undefined>(languagesOf([scoped]));
  const all = (await listFiles(checkout.git, commit)).filter(
    ({ path }) => languages.has(languageOf(path)) && isInScope(scoped, path),
  );
  const step = Math.ceil(all.length / MOST_SURVEYED_FILES);
  const edits = await wholeFiles(
    checkout,
    all.filter((_, i) => i % step === 0),
  );
  const scanner = openScanner(matcher, [scoped]);
  const matches = await scanner.matchesOn('after', edits);
  const [fault] = scanner.faults;
  if (fault) return { error: describeFault(fault) };
  return { files: edits.length, flaggedFiles: new Set(matches.map(({ edit }) => edit)).size, places: matches.length };
}

export async function* slipsOfCommits<Of extends Scoped>(
  checkout: Checkout,
  scanner: Scanner<Of>,
  { commits, guards }: { commits: string[]; guards: Of[] },
): AsyncGenerator<{ commit: string; slips: Slip<Of>[] }> {
  for (let start = 0; start < commits.length; start += COMMITS_AT_ONCE) {
    const batch = await editsOf(checkout, commits.slice(start, start + COMMITS_AT_ONCE), languagesOf(guards));
    for (const { commit, edits } of batch) yield { commit, slips: byLine(await scanner.slipsIn(edits)) };
  }
}

/** A line of code that may be stored or shown. */
export function quote({ scrub }: Scene, source: Slip['source'], line: number): string {
  const code = source.text.split('\n', line)[line - 1] ?? '';
  return secretLinesOf(source.text, scrub).has(code) ? REDACTED : scrub(code.trim()).slice(0, KEPT.characters);
}
