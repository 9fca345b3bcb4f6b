import { compareEvals } from '../../app/evals/compare.ts';
import { getExperiment, listExperiments, startExperiment, stopExperiment } from '../../app/evals/experiments.ts';
import {
  getImprovement,
  getProposal,
  listImprovements,
  listPromotions,
  listProposals,
} from '../../app/evals/proposals.ts';
import { getEval, listEvals } from '../../app/evals/read.ts';
import { getEvalTask, getSuite, listSuites } from '../../app/evals/suites.ts';
import { pageOf } from '../../app/schemas.ts';
import { Comparison } from '../../shapes/evals/comparison.ts';
import { Eval } from '../../shapes/evals/eval.ts';
import { json, route } from '../route.ts';

export const evalRoutes = [
  route('GET /v1/suites', listSuites, {
    scope: 'read',
    summary: "List the repositories' own suites of eval tasks",
    returns: 'All of them',
  }),
  route('GET /v1/suites/{name}', getSuite, {
    scope: 'read',
    summary: 'Get a suite, with its tasks',
    returns: 'The suite',
    problems: ['not-found'],
  }),
  route('GET /v1/suites/{name}/tasks/{id}', getEvalTask, {
    summary: 'Get a task, with its hidden tests',
    returns: 'The task',
  }),

  route('GET /v1/evals', listEvals, {
    scope: 'read',
    summary: 'List evals without their trials, newest first',
    returns: json(pageOf(Eval.omit({ trials: true })), 'One page'),
    send: (c, page) => c.json({ ...page, items: page.items.map(({ trials: _, ...head }) => head) }),
  }),
  route('GET /v1/evals/{id}', getEval, {
    scope: 'read',
    summary: 'Get an eval with its trials',
    returns: 'The eval, as far as it has come',
  }),
  route('GET /v1/comparisons', compareEvals, {
    scope: 'read',
    summary: 'Compare two evals, paired by task',
    returns: json(Comparison, 'The comparison'),
    problems: ['not-found'],
    send: (c, { comparison }) => c.json(comparison),
  }),

  route('GET /v1/improvements', listImprovements, {
    scope: 'read',
    summary: 'List improvements with their evidence, newest first',
    returns: 'One page',
  }),
  route('GET /v1/improvements/{id}', getImprovement, {
    scope: 'read',
    summary: 'Get one improvement with its evidence',
    returns: 'The improvement',
  }),
  route('GET /v1/proposals', listProposals, {
    scope: 'read',
    summary: 'List proposals with their evidence, newest first',
    returns: 'One page',
  }),
  route('GET /v1/proposals/{id}', getProposal, {
    scope: 'read',
    summary: 'Get one proposal with its evidence',
    returns: 'The proposal',
  }),
  route('GET /v1/promotions', listPromotions, {
    scope: 'read',
    summary: 'List promotions with their evidence, newest first',
    returns: 'One page',
  }),

  route('GET /v1/experiments', listExperiments, {
    scope: 'read',
    summary: 'List experiments with their evidence, newest first',
    returns: 'One page',
  }),
  route('POST /v1/experiments', startExperiment, {
    summary: "Split a repository's new requests between two of the Coder's profiles",
    body: 'The profiles',
    status: 201,
    returns: 'The experiment',
    problems: ['conflict', 'too-large', 'too-many', 'unavailable'],
  }),
  route('GET /v1/experiments/{id}', getExperiment, {
    scope: 'read',
    summary: 'Get an experiment with its evidence',
    returns: 'The experiment',
  }),
  route('POST /v1/experiments/{id}/stop', stopExperiment, {
    summary: "End an experiment, so that new requests get the Coder's own profile",
    returns: 'The experiment',
    problems: ['too-many'],
  }),
];
