import { hash } from 'node:crypto';
import type { ScoredCommit } from '../../../shapes/learning/scored-commit.ts';
import { Outcome } from '../../../shapes/outcome.ts';
import type { RunRecord } from '../../../store/tables/datasets/records.ts';
import type { ScoreRow } from '../../../store/tables/scores.ts';
import { areWhole } from '../../../workspace/git/presence.ts';
import { readCommits } from '../../outcomes/history/commits.ts';
import type { Corpus, Drop, Example } from '../examples/example.ts';
import { rangeOf } from '../examples/rank.ts';
import { reconstruct } from '../examples/reconstruct.ts';
import { wantedFor } from '../examples/sides.ts';
import { type Change, withCode } from '../git/changes.ts';
import { sizesOf } from '../git/diffs.ts';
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
  const isShareable = await shareableIn(corpus);
  const isInPeriod = ({ score: { committedAt: at } }: ScoreRow) => at >= (since ?? at) && at <= (until ?? at);
  for (let last = rows.at(-1); last; last = rows.at(-1)) {
    yield rows.filter((row) => isShareable(row) && isInPeriod(row)).map(toRecord);
    rows = await read(last.seq);
  }
}

function toRecord({ seq, repositoryId, commit, score }: ScoreRow): RunRecord {
  const { parent, message, accepted, checks, duplicates, reward, committedAt: createdAt } = score;
  const [summary = ''] = message.split(/\r?\n/, 1);
  return {
    seq,
    id: commit,
    repositoryId,
    status: 'succeeded',
    prompt: requestIn([message], []),
    base: parent,
    commit,
    candidate: 1,
    acceptance: [],
    createdAt,
    outcome: Outcome.parse({}),
    attempts: [
      { number: 1, candidate: 1, commit, parent, summary, accepted, checks, duplicates, reward, createdAt, call: null },
    ],
    remarks: [],
    mergedOn: [],
    exclusions: [],
    repeats: [],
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

/**
 * Tells which scored commits may be exported. Not the answer to a held-out task: its solution, a commit of the branch
 * that the solution merges, or a cherry-pick of either. Nor a run's work, whose landing was found after it was scored.
 */
async function shareableIn({ scores, repository: { id, git } }: Corpus): Promise<(row: ScoreRow) => boolean> {
  const named = await scores.heldOutSolutions(id);
  const present = [...(await sizesOf(git, 'commit', named)).keys()];
  const answers = present.length > 0 ? await readCommits(git, present, '--no-walk') : [];
  for (const { sha, parents } of answers.filter((answer) => answer.parents.length > 1)) {
    if (await areWhole(git, [sha])) answers.push(...(await readCommits(git, [sha, `^${parents[0]}`])));
  }
  const commits = new Set([...named, ...(await scores.landings(id))]);
  const identities = new Set(answers.map(({ identity }) => digestOf(identity)));
  return ({ commit, identity }) => !commits.has(commit) && !identities.has(identity);
}
