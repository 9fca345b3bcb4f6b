import { BriefRequest, brief } from '../../app/code/brief.ts';
import { ReviewRequest, reviewChange } from '../../app/code/review.ts';
import { scoreDiff } from '../../app/code/score.ts';
import { ReviewFindings } from '../../shapes/code/findings.ts';
import { json, route } from '../route.ts';

export const codeRoutes = [
  route('POST /v1/review', reviewChange, {
    scope: 'read',
    summary: 'Check a change for duplicates and broken guards, with no model',
    body: 'The change',
    bodySchema: ReviewRequest,
    returns: json(ReviewFindings, 'What was found, which may be nothing'),
    problems: ['too-large', 'too-many', 'unavailable'],
    send: (c, { findings }) => c.json(findings),
  }),
  route('POST /v1/brief', brief, {
    scope: 'read',
    summary: 'Get what a run would recall for a request, with no model',
    body: 'The request',
    bodySchema: BriefRequest,
    returns: 'The briefing. Each list has its best first',
    problems: ['too-large', 'unavailable'],
  }),
  route('POST /v1/score', scoreDiff, {
    scope: 'submit',
    summary: 'Reward a diff for a task with acceptance tests, with no model',
    body: 'The task and the diff',
    returns: 'The reward, which is negative for a diff that does not apply',
    problems: ['not-found', 'too-large', 'too-many', 'unavailable'],
  }),
];
