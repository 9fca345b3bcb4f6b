import { hash } from 'node:crypto';
import type { ScoredCommit } from '../../../shapes/learning/scored-commit.ts';
import { blankRecord, type RunRecord } from '../../../store/tables/datasets/records.ts';
import type { ScoreRow } from '../../../store/tables/scores.ts';
import type { Corpus, Drop, Example } from '../examples/example.ts';
import { rangeOf } from '../examples/rank.ts';
import { reconstruct } from '../examples/reconstruct.ts';
import { wantedFor } from '../examples/sides.ts';
import { type Change, withCode } from '../git/changes.ts';
import { heldOutIn } from '../held-out/held-out.ts';
import type { Selection } from '../selection.ts';
import { isVague, requestIn } from './request.ts';

/** A repository's scored commits in pages, each in the form of a run with one attempt. */
export async function* scoredPages(
  corpus: Corpus,
  { since, until }: Selection,
  limit: number,
): AsyncIterable<RunRecord[]> {
  const read = (after: number) => corpus.scores.after(corpus.repository.id, after, limit);
  let rows = await read(0);
  if (rows.length === 0) return;
  const withheldOf = await withheldIn(corpus);
  const isInPeriod = ({ score: { committedAt: at } }: ScoreRow) => at >= (since ?? at) && at <= (until ?? at);
  for (let last = rows.at(-1); last; last = rows.at(-1)) {
    yield rows.filter(isInPeriod).map((row) => ({ ...toRecord(row), withheld: withheldOf(row) }));
    rows = await read(last.seq);
  }
}

function toRecord({ commit, score }: ScoreRow): RunRecord {
  const { parent, message, accepted, checks, duplicates, proven = null, reward, committedAt: createdAt } = score;
  const [summary = ''] = message.split(/\r?\n/, 1);
  const judged = { accepted, checks, duplicates, proven, reward };
  return {
    ...blankRecord({ id: commit, prompt: requestIn([message], []), base: parent, createdAt }),
    commit,
    attempts: [{ number: 1, candidate: 1, commit, parent, summary, ...judged, createdAt, call: null }],
    scored: score,
  };
}

/** Each scored commit as the answer to its own message, where that is a request and the label has evidence. */
export async function* commitPatches(corpus: Corpus, records: RunRecord[]): AsyncIterable<Example | Drop> {
  for await (const [record, code] of withCode(
    corpus,
    records.map((other) => wantedFor(other)),
  )) {
    const { scored, attempts } = record;
    const [attempt] = attempts;
    if (!scored || !attempt) continue;
    const change = isLabelProven(scored) ? code.changeOf(rangeOf(attempt)) : 'unproven';
    if (typeof change === 'string') {
      yield change;
      continue;
    }
    const prompt = requestIn([scored.message], change.files.map(additionsOf));
    if (isVague(prompt) || /^(revert\b|(fixup|squash|amend)!)/i.test(prompt)) {
      yield 'no-request';
      continue;
    }
    const run = { ...record, prompt };
    const task = { parent: scored.parent, history: [], attempts };
    const shared = reconstruct(corpus, { run, code, task, changes: [change] });
    const answers = [corpus.replyOf(change.patch)];
    yield { ...shared, run, attempt, answers, label: scored.accepted, source: 'commit', models: [] };
  }
}

/** Its author may have had good reason to drop a test or to change a check, and nobody asked them. */
function isLabelProven({ accepted, checks, redAtBase, failedChecks, duplicates, violations }: ScoredCommit): boolean {
  if (accepted) return checks.test === 'passed' && redAtBase.length === 0;
  return duplicates.length + violations.length > 0 || failedChecks.some(({ failedAtBase }) => !failedAtBase);
}

function additionsOf({ path, text }: Change['files'][number]) {
  return { path, after: text.match(/(?<=^\+).*/gm)?.join('\n') };
}

/** A commit's identity is stored in this form, since it holds an address and an unscrubbed subject. */
export function digestOf(text: string): string {
  return hash('sha1', text);
}

/** A held-out answer may have been cherry-picked, and a run's landing may be found after it was scored. */
async function withheldIn(corpus: Corpus): Promise<(row: ScoreRow) => RunRecord['withheld']> {
  const { commits } = await heldOutIn(corpus);
  const answers = new Set(commits.flatMap(({ sha, identity }) => [sha, digestOf(identity)]));
  const landings = new Set(await corpus.scores.landings(corpus.repository.id));
  return ({ commit, identity }) => {
    if (answers.has(commit) || answers.has(identity)) return 'held-out';
    return landings.has(commit) ? 'landing' : undefined;
  };
}
