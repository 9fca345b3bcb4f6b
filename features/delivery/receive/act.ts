import { Problem } from '../../../config/problem.ts';
import { giveVerdict } from '../../../rewards/outcomes/verdict.ts';
import { type Incoming, PullRequest } from '../../../shapes/delivery.ts';
import type { Said } from '../../../shapes/learning/signal.ts';
import { makerOf } from '../../../shapes/maker.ts';
import { isUnderWay } from '../../../shapes/run.ts';
import { inOwnWords } from '../../corrections/own-words.ts';
import { sendMessage, submitRequest } from '../../requests/requests.ts';
import { type DeliveryContext, type Done, done, isRefusal, skipped } from '../context.ts';
import { mayWrite } from '../github/access.ts';
import { type GitHub, openGitHub } from '../github/client.ts';
import { visible } from '../github/markdown.ts';
import { commentOnNoStart } from '../send/comment.ts';
import { fitted, inWords, LineComment, remarkOn } from './events.ts';
import { followUpOnCheck } from './failed-check.ts';

type Of<Kind> = Extract<Incoming, { kind: Kind }>;
type Words = Pick<Of<'message'>, 'text' | 'said' | 'isClosed'>;

/** Does what someone asked for on GitHub, if they have write access. */
export async function actOn(context: DeliveryContext, payload: Incoming): Promise<Done> {
  const github = await openGitHub(context);
  // Only an App that is installed on the repository can report a check.
  if (payload.kind === 'check') return followUpOnCheck(context, github, payload.commit);
  // A merge queue is no collaborator, but nothing merges without the right to.
  const isQueuedMerge = payload.kind === 'verdict' && payload.merged && payload.byBot;
  if (!isQueuedMerge && !(await mayWrite(github, payload.actor)))
    return skipped(`${payload.actor} has no write access.`);
  switch (payload.kind) {
    case 'issue':
      return startRun(context, payload);
    case 'message':
      return followUp(context, payload.actor, payload);
    case 'review':
      return followUp(context, payload.actor, { ...payload, ...(await readReview(github, payload)) });
    case 'verdict':
      return recordVerdict(context, payload);
  }
}

/** Turns a labelled issue into a run, or says on the issue why it cannot. */
async function startRun(context: DeliveryContext, { actor, number, text }: Of<'issue'>): Promise<Done> {
  const { store, repository, delivery, capacity } = context;
  const idempotencyKey = `github/${delivery.id}`;
  const earlier = await store.deliveries.runOfIssue(repository.id, number);
  if (earlier && earlier.idempotencyKey !== idempotencyKey) {
    const { status, pullRequest, outcome } = await store.runs.get(earlier.id);
    const isOnOffer = earlier.commit && (pullRequest?.state ?? 'open') === 'open' && outcome.verdict === null;
    if (isUnderWay(status) || isOnOffer) return skipped(`Issue #${number} has run ${earlier.id} already.`);
  }
  try {
    const submission = { idempotencyKey, issue: number, capacity, createdBy: makerOf('github', actor) };
    const run = await submitRequest(context, { prompt: fitted(text) }, submission);
    return { ...done(`${actor} labelled issue #${number}.`), runId: run.id };
  } catch (error) {
    // A full queue is no rate limit of GitHub's, and must not hold back pull requests.
    const isFull = error instanceof Problem && error.kind === 'too-many';
    const cause = isFull ? new Problem('unavailable', "The server's queue is full (--max-queue).") : error;
    await commentOnNoStart(context, number, cause).catch((failure: unknown) => {
      if (!isRefusal(failure)) throw failure;
    });
    throw cause;
  }
}

async function followUp(context: DeliveryContext, actor: string, words: Words): Promise<Done> {
  const { id, runId } = context.delivery;
  const { text, isClosed } = words;
  const said = words.said && { ...words.said, createdBy: makerOf('github', actor) };
  if (!runId || !text.trim() || isClosed) {
    const isKept = runId && said && (await keepForNight(context, runId, said));
    return isKept ? done(`The night will learn from what ${actor} said.`) : skipped(`${actor} asked for nothing.`);
  }
  await sendMessage(context, runId, { text: fitted(text) }, { idempotencyKey: id, said });
  return done(`Passed on from ${actor}.`);
}

/** An approval, or a word on a closed pull request, starts no follow-up. It may still say what to do next time. */
async function keepForNight({ store, repository, delivery, scrub }: DeliveryContext, runId: string, said: Said) {
  const own = inOwnWords(said, scrub);
  const { base, commit } = await store.runs.row(runId);
  if (!commit || own.remarks.length === 0) return false;
  const change = { from: base, to: commit };
  await store.signals.add([{ ...own, runId, change, repositoryId: repository.id, key: `delivery/${delivery.id}` }]);
  return true;
}

/** The reviewer's own words only: what they reply to may be a stranger's. */
async function readReview({ api, slug }: GitHub, { actor, number, reviewId }: Of<'review'>): Promise<Words> {
  const where = { ...slug, pull_number: number, review_id: reviewId };
  const { data: review } = await api.request(
    'GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}',
    where,
  );
  if (review.user?.login !== actor) return { text: '' };
  // The route for one review's comments gives positions in the diff, and no lines.
  const all = await api.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/comments', {
    ...slug,
    pull_number: number,
    per_page: 100,
  });
  const comments = all
    .filter((comment) => Number(comment.pull_request_review_id) === reviewId && comment.user?.login === actor)
    .map((comment) => LineComment.parse(comment));
  const asksNothing = review.state.toUpperCase() === 'APPROVED' && comments.length === 0;
  const summary = { words: visible(review.body ?? ''), author: actor, url: review.html_url };
  return {
    text: asksNothing ? '' : [review.body, ...comments.map(inWords)].filter(Boolean).join('\n\n'),
    said: { kind: 'review-comment', remarks: [summary, ...comments.map((comment) => remarkOn(comment, actor))] },
  };
}

async function recordVerdict(
  { store, repository }: DeliveryContext,
  { actor, number, merged }: Of<'verdict'>,
): Promise<Done> {
  const pull = await store.deliveries.pullRequest(repository.id, number);
  if (!pull || (pull.state === 'merged' && !merged)) return skipped(`#${number} has been merged since.`);
  const { runId } = pull;
  const state = merged ? 'merged' : 'closed';
  await store.deliveries.savePullRequest({ repositoryId: repository.id, runId }, { ...PullRequest.parse(pull), state });

  const { pullRequest: newest } = await store.runs.get(runId);
  if (!merged && newest?.number !== number) return skipped(`#${newest?.number} has taken the place of #${number}.`);
  await giveVerdict(store, runId, { accepted: merged, by: makerOf('github', actor) });
  return done(`${actor} ${state} #${number}.`);
}
