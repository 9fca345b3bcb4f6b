import { z } from 'zod';
import { describeCaveats } from '../../../agents/feedback.ts';
import { bullets, joinParagraphs } from '../../../agents/prompt.ts';
import * as runs from '../../../app/runs/read.ts';
import { closedObject } from '../../../config/validation.ts';
import { FeatureRequest } from '../../../features/requests/shapes.ts';
import { Attempt } from '../../../shapes/attempt.ts';
import { AbridgedAttempt, abridgeAttempt } from '../../../shapes/event.ts';
import { wasDisowned } from '../../../shapes/outcome.ts';
import { isUnderWay, Run } from '../../../shapes/run.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { defineMcpTool, READS } from '../tool.ts';

/** Most clients give a call up after a minute. */
const LONGEST_WAIT = 50;

export const RunId = z
  .string("is missing. Give the run's id.")
  .trim()
  .toLowerCase()
  .min(1, "is blank. Give the run's id.")
  .describe("A run's id, as submit_request gives it");

/** Without the checks' output, which can fill a model's window. */
const ShortRun = Run.pick({
  id: true,
  repo: true,
  status: true,
  result: true,
  cause: true,
  reason: true,
  answer: true,
  base: true,
  branch: true,
  commit: true,
  work: true,
  reward: true,
  usage: true,
  outcome: true,
  createdBy: true,
}).extend({
  attempts: z.array(
    Attempt.pick({
      number: true,
      commit: true,
      summary: true,
      accepted: true,
      checks: true,
      duplicates: true,
      reward: true,
    }).extend({ omitted: AbridgedAttempt.shape.omitted }),
  ),
  next: z.string().describe('What to do now'),
});

const { prompt, base, acceptance, candidates, limits } = FeatureRequest.shape;

export const submitRequest = defineMcpTool({
  name: 'submit_request',
  title: 'Hand a request to Burnish',
  scope: 'submit',
  description:
    "Have Burnish's own Coder build a change in the background, test it, review it and leave it on a new branch. It starts from a commit, so it does not see uncommitted work, and it spends the team's model budget. Returns at once: follow it with get_run.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  input: closedObject({
    prompt: prompt.describe('What to build. The Coder is told nothing else of your conversation'),
    base,
    acceptance,
    candidates,
    limits,
  }),
  output: ShortRun,
  run: async (request, call) => present(await call.submit(request, call)),
});

export const getRun = defineMcpTool({
  name: 'get_run',
  title: 'Look at a run',
  scope: 'read',
  description: "Get a run's status, its attempts with their checks and rewards, its branch, and what to do next.",
  annotations: READS,
  input: closedObject({
    id: RunId,
    waitSeconds: z.number().min(0).optional().describe(`Wait this long for the run to stop, at most ${LONGEST_WAIT}`),
  }),
  output: ShortRun,
  async run({ id, waitSeconds = 0 }, call) {
    const patience = AbortSignal.timeout(Math.ceil(Math.min(waitSeconds, LONGEST_WAIT) * 1000));
    return present(await runs.waitForRun.run({ id }, { ...call, signal: AbortSignal.any([call.signal, patience]) }));
  },
});

function present(run: Run) {
  const next = nextStep(run);
  const heading = `Run ${run.id}: ${run.status}`;
  const text = joinParagraphs(
    heading,
    run.reason ?? run.answer ?? undefined,
    bullets(run.attempts.map(describeAttempt)),
    next,
  );
  const attempts = run.attempts.map(abridgeAttempt).map(({ attempt, ...rest }) => ({ ...attempt, ...rest }));
  return { text, data: { ...run, attempts, next } };
}

function describeAttempt(attempt: Attempt): string {
  const { number, summary, accepted, checks, duplicates, violations, reward } = attempt;
  const ran = Object.entries(checks).filter(([, status]) => status !== 'absent');
  const facts = [
    ...ran.map((check) => check.join(' ')),
    `duplicates ${duplicates.length}`,
    ...(violations.length > 0 ? [`violations ${violations.length}`] : []),
    `reward ${reward?.total}`,
  ];
  const verdict = reward ? `${accepted ? 'accepted' : 'rejected'}; ${facts.join(', ')}` : 'being checked';
  return [`Attempt ${number}, "${oneLine(summary)}": ${verdict}`, ...describeCaveats(attempt)].join('; ');
}

function nextStep({ id, status, base, branch, outcome }: Run): string {
  if (isUnderWay(status))
    return `It goes on in the background. Call get_run with id "${id}" and waitSeconds ${LONGEST_WAIT}.`;
  if (status === 'answered') return 'Nothing needed to change. Tell the user the answer.';
  const toGoOn = `Tell the user the reason. To send a message: burnish run --continue ${id} "MESSAGE"`;
  if (!branch) return toGoOn;
  return joinParagraphs(
    `The change is on the branch ${branch}. Read it with \`git diff ${base.slice(0, 12)} ${branch}\`, and merge it if the user agrees.`,
    wasDisowned(outcome) && 'Note that people have rejected or reverted it.',
    status !== 'succeeded' && `Its follow-up has stopped. ${toGoOn}`,
  );
}
