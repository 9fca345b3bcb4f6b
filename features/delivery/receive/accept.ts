// Decides what a webhook's event is about, and stores it. Nothing here waits for GitHub.

import { z } from 'zod';
import { scrubRequest } from '../../../config/secrets/scrub.ts';
import { validate } from '../../../config/validation.ts';
import type { Project } from '../../../jobs/project.ts';
import type { Incoming } from '../../../shapes/delivery.ts';
import type { Received } from '../../../store/tables/deliveries/deliveries.ts';
import { inOwnWords } from '../../corrections/own-words.ts';
import { slugOf } from '../github/address.ts';
import { isOwn, visible } from '../github/markdown.ts';
import {
  Checked,
  Closed,
  Commented,
  Envelope,
  hasFailed,
  inWords,
  Labelled,
  LineCommented,
  Reviewed,
  remarkOn,
  Sent,
} from './events.ts';

export const Receipt = z
  .object({ status: z.enum(['accepted', 'duplicate', 'ignored']), detail: z.string() })
  .meta({ id: 'WebhookReceipt' });
type Receipt = z.infer<typeof Receipt>;

interface Event {
  actor: string;
  byBot: boolean;
  read<Shape extends z.ZodType>(shape: Shape): z.output<Shape>;
}

/** Text says why there is nothing to do. A key names the event itself, whichever delivery brings it. */
type Reader = (project: Project, event: Event) => Promise<Received | string>;

const NOT_OURS = 'No run is listening there.';
const FROM_BOTS_TOO: Incoming['kind'][] = ['verdict', 'check'];

const READERS: Record<string, Reader> = {
  async 'issues.labeled'({ settings, scrub }, { actor, read }) {
    const { label, issue } = read(Labelled);
    if (label.name.toLowerCase() !== settings.github.label.toLowerCase())
      return 'That label is not the one in the settings.';
    if (issue.state === 'closed') return 'The issue is closed.';
    // The words are those that were labelled. Their author can change them afterwards.
    const text = scrubRequest(`${issue.title}\n\n${visible(issue.body)}`.trim(), scrub);
    const { number } = issue;
    return { key: `label/${number}/${issue.updated_at}`, runId: null, payload: { kind: 'issue', actor, number, text } };
  },

  async 'issue_comment.created'(project, { actor, read }) {
    const { issue, comment } = read(Commented);
    if (isOwn(comment.body)) return "The comment is Burnish's own.";
    const runId = (await runOfPull(project, issue)) ?? (await runWaitingAt(project, issue));
    if (!runId) return NOT_OURS;
    const remark = { words: visible(comment.body), author: actor, url: comment.html_url };
    const said = inOwnWords({ kind: 'message', remarks: [remark] }, project.scrub);
    return {
      key: `comment/${comment.id}`,
      runId,
      payload: {
        kind: 'message',
        actor,
        text: scrubRequest(comment.body, project.scrub),
        said,
        isClosed: isClosed(issue),
      },
    };
  },

  async 'pull_request_review.submitted'(project, { actor, read }) {
    const { pull_request: pull, review } = read(Reviewed);
    const runId = await runOfPull(project, pull);
    return runId ? wholeReview(runId, pull, { actor, reviewId: review.id }) : NOT_OURS;
  },

  async 'pull_request_review_comment.created'(project, { actor, read }) {
    const { pull_request: pull, comment } = read(LineCommented);
    const runId = await runOfPull(project, pull);
    if (!runId) return NOT_OURS;
    const reviewId = comment.pull_request_review_id;
    if (reviewId) return wholeReview(runId, pull, { actor, reviewId });
    const said = inOwnWords({ kind: 'review-comment', remarks: [remarkOn(comment, actor)] }, project.scrub);
    return {
      key: `line/${comment.id}`,
      runId,
      payload: {
        kind: 'message',
        actor,
        text: scrubRequest(inWords(comment), project.scrub),
        said,
        isClosed: isClosed(pull),
      },
    };
  },

  async 'pull_request.closed'({ store, repository }, { actor, byBot, read }) {
    const { number, merged, closed_at: at } = read(Closed).pull_request;
    const pull = await store.deliveries.pullRequest(repository.id, number);
    if (!pull) return NOT_OURS;
    const key = merged ? `merge/${number}` : `close/${number}/${at}`;
    return { key, runId: pull.runId, payload: { kind: 'verdict', actor, number, merged: merged === true, byBot } };
  },

  async 'check_run.completed'({ store, repository, settings }, { actor, read }) {
    const check = read(Checked).check_run;
    if (!hasFailed(check)) return 'The check did not fail.';
    if (!settings.github.ciFollowUps) return 'github.ciFollowUps is off.';
    const runId = await store.deliveries.runOfCommit(repository.id, check.head_sha);
    if (!runId) return NOT_OURS;
    const key = `check/${check.id}/${check.completed_at}`;
    return { key, runId, payload: { kind: 'check', actor, commit: check.head_sha } };
  },
};

/** A review comes as one event of its own and one for each comment, in any order. Together they make one follow-up. */
function wholeReview(runId: string, pull: Thread, review: { actor: string; reviewId: number }): Received {
  return {
    key: `review/${review.reviewId}`,
    runId,
    payload: { kind: 'review', ...review, number: pull.number, isClosed: isClosed(pull) },
  };
}

type Thread = { number: number; state?: string };

const isClosed = ({ state }: Thread): boolean => state === 'closed';

async function runOfPull({ store, repository }: Project, { number }: Thread) {
  return (await store.deliveries.pullRequest(repository.id, number))?.runId;
}

/** Other talk on an issue is not meant for the Coder. */
async function runWaitingAt({ store, repository }: Project, { number, state }: Thread) {
  const run = state === 'closed' ? undefined : await store.deliveries.runOfIssue(repository.id, number);
  return run && !run.commit && ['needs_human', 'budget_exhausted', 'failed', 'answered'].includes(run.status)
    ? run.id
    : undefined;
}

export async function acceptEvent(
  projects: () => Promise<Project[]>,
  name: string,
  payload: unknown,
): Promise<Receipt> {
  const ignored = (detail: string): Receipt => ({ status: 'ignored', detail });
  const read: Event['read'] = (shape) => validate(shape, payload, `Invalid ${name} event`);
  const { action, repository } = read(Envelope);
  const reader = READERS[`${name}.${action}`];
  if (!reader || !repository) return ignored('Burnish has no use for this event.');
  const project = await projectFor(await projects(), repository.full_name);
  if (!project) return ignored('This server delivers nothing to that repository.');

  const { login: actor, type } = read(Sent).sender;
  const received = await reader(project, { actor, byBot: type === 'Bot', read });
  if (typeof received === 'string') return ignored(received);
  if (type === 'Bot' && !FROM_BOTS_TOO.includes(received.payload.kind)) return ignored('Bots trigger nothing.');
  return (await project.store.deliveries.receive(project.repository.id, received))
    ? { status: 'accepted', detail: '`burnish deliveries` shows what comes of it.' }
    : { status: 'duplicate', detail: 'This event has come before.' };
}

async function projectFor(projects: Project[], fullName: string): Promise<Project | undefined> {
  for (const project of projects.filter(({ settings }) => settings.delivery.to === 'github')) {
    const slug = await slugOf(project).catch(() => undefined);
    if (slug && `${slug.owner}/${slug.repo}`.toLowerCase() === fullName.toLowerCase()) return project;
  }
  return undefined;
}
