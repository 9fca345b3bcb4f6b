import { getLessonCode, listCorrections } from '../../app/learning/corrections.ts';
import {
  acceptLesson,
  addLesson,
  editLesson,
  enforceGuard,
  exportGuards,
  getLesson,
  listLessons,
  makeGuardAdvice,
  pinLesson,
  restoreLesson,
  retireLesson,
  unpinLesson,
} from '../../app/learning/lessons.ts';
import { listNights, runNight } from '../../app/learning/nights.ts';
import { giveVerdict, listRewards, Verdict } from '../../app/learning/rewards.ts';
import { route } from '../route.ts';

const YAML = 'application/yaml';

const change = (action: string, operation: typeof pinLesson, summary: string) =>
  route(`POST /v1/lessons/{id}/${action}`, operation, {
    summary,
    returns: 'The lesson',
    problems: ['conflict', 'too-many'],
  });

export const learningRoutes = [
  route('GET /v1/rewards', listRewards, { scope: 'read', summary: 'List rewards, newest first', returns: 'One page' }),
  route('POST /v1/requests/{id}/verdict', giveVerdict, {
    summary: "Accept or reject a run's change, in place of any earlier verdict",
    body: "A person's verdict",
    bodySchema: Verdict,
    returns: 'The run, and what the reason has taught',
    problems: ['conflict', 'unavailable'],
  }),

  route('GET /v1/corrections', listCorrections, {
    scope: 'read',
    summary: "List people's corrections, with the slips that they stopped and the times that they were repeated",
    returns: 'One page, newest first, and the totals of all',
  }),
  route('GET /v1/lessons', listLessons, {
    scope: 'read',
    summary: 'List lessons with their evidence, newest first',
    returns: 'One page',
  }),
  route('POST /v1/lessons', addLesson, {
    summary: 'Add a lesson of your own. With a rule it is a guard, which is replayed and enforced',
    body: 'The lesson',
    status: 201,
    returns: 'The lesson, or the active one that says the same',
    problems: ['conflict', 'too-large', 'too-many'],
  }),
  route('GET /v1/lessons/{id}', getLesson, {
    scope: 'read',
    summary: 'Get a lesson, with the runs that it bore on',
    returns: 'The lesson',
  }),
  route('GET /v1/lessons/{id}/code', getLessonCode, {
    scope: 'read',
    summary: 'Get the code that a lesson cites, and that of the slips that it stopped',
    returns: 'Its citations and slips, each with its lines',
  }),
  route('POST /v1/lessons/{id}/edit', editLesson, {
    summary: 'Replace a lesson with your own words. The old ones keep their evidence',
    body: 'The new words',
    returns: 'The lesson that now says them. It has another id, unless only their form has changed',
    problems: ['conflict', 'too-large', 'too-many'],
  }),
  change('accept', acceptLesson, 'Put a proposed lesson to use'),
  change('restore', restoreLesson, 'Bring back a lesson that a person retired, with its evidence'),
  change('pin', pinLesson, 'Keep a lesson from being withheld, replaced or retired'),
  change('unpin', unpinLesson, 'Hand a pinned lesson back to curation'),
  change('retire', retireLesson, 'Stop recalling a lesson, or decline a proposed one'),
  change('advise', makeGuardAdvice, "Keep a lesson's guard from blocking. The lesson is still given"),
  change('enforce', enforceGuard, "Replay a lesson's guard on the latest commits, and enforce it"),
  route('GET /v1/guards', exportGuards, {
    scope: 'read',
    summary: 'Get the enforced guards as ast-grep rules',
    returns: { description: 'A YAML document for each rule', content: { [YAML]: { schema: exportGuards.output } } },
    send: (c, rules) => c.body(rules, 200, { 'Content-Type': `${YAML}; charset=utf-8` }),
  }),

  route('POST /v1/jobs/nightly', runNight, {
    summary: 'Run the nightly jobs now, and answer when they have ended',
    body: 'Which repository, and which jobs',
    returns: 'The night, also when a job has failed',
    problems: ['conflict', 'too-many', 'unavailable'],
  }),
  route('GET /v1/jobs/nightly', listNights, {
    scope: 'read',
    summary: 'List nights, newest first',
    returns: 'One page',
  }),
];
