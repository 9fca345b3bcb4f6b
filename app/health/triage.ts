// What needs a model or the checks is loaded when it is called, so that a listing starts fast.
import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { FeatureRequest } from '../../features/requests/shapes.ts';
import { raiseAlerts } from '../../features/triage/alerts.ts';
import { setTicketStatus } from '../../features/triage/tickets.ts';
import type { Project } from '../../jobs/project.ts';
import { EvalTask } from '../../shapes/evals/eval-task.ts';
import { Alert, AlertKind } from '../../shapes/health/alert.ts';
import { Ticket, TicketStatus, TriageReport } from '../../shapes/health/ticket.ts';
import { Run } from '../../shapes/run.ts';
import type { Scope } from '../context.ts';
import { defineOperation } from '../operation.ts';
import { ById, pageOf, pageQuery, RepoName } from '../schemas.ts';

export const runTriage = defineOperation({
  name: 'runTriage',
  input: closedObject({
    repo: RepoName,
    diagnose: z.boolean().optional().describe('Whether a model is asked; by default triage.diagnose'),
  }),
  output: TriageReport,
  async run({ repo, diagnose }, { project, signal }) {
    const triage = await import('../../features/triage/triage.ts');
    return triage.runTriage(await project(repo), { diagnose, signal });
  },
});

export const listAlerts = defineOperation({
  name: 'listAlerts',
  input: pageQuery({ kind: AlertKind.optional() }),
  output: pageOf(Alert),
  async run(input, { store, listing, signal }) {
    const query = await listing(input);
    for (const id of query.repositoryIds) await raiseAlerts(store, id, signal);
    return store.triage.alerts(query);
  },
});

export const listTickets = defineOperation({
  name: 'listTickets',
  input: pageQuery({ status: TicketStatus.optional() }),
  output: pageOf(Ticket),
  run: async (query, { store, listing }) => store.triage.tickets(await listing(query)),
});

export const getTicket = defineOperation({
  name: 'getTicket',
  input: ById,
  output: Ticket,
  run: async ({ id }, { store, repositoryIds }) => store.triage.ticket({ id, repositoryIds: await repositoryIds() }),
});

export const dismissTicket = defineOperation({
  name: 'dismissTicket',
  input: ById,
  output: Ticket,
  run: async ({ id }, scope) => setTicketStatus(await projectOfTicket(scope, id), id, 'dismissed'),
});

export const reopenTicket = defineOperation({
  name: 'reopenTicket',
  input: ById,
  output: Ticket,
  run: async ({ id }, scope) => setTicketStatus(await projectOfTicket(scope, id), id, 'open'),
});

export const makeEvalCase = defineOperation({
  name: 'makeEvalCase',
  input: closedObject({
    ...ById.shape,
    run: z.string().optional().describe("One of the ticket's runs; by default the newest that did not succeed"),
    suite: z.string().optional(),
    tests: FeatureRequest.shape.acceptance.describe("Hidden tests, beside the run's acceptance tests"),
  }),
  output: EvalTask,
  async run({ id, ...choice }, scope) {
    const { evalCaseFromTicket } = await import('../../features/triage/eval-case.ts');
    return evalCaseFromTicket(await projectOfTicket(scope, id), id, { ...choice, signal: scope.signal });
  },
});

export const requestRemedy = defineOperation({
  name: 'requestRemedy',
  input: closedObject({ ...ById.shape, note: z.string().optional() }),
  output: Run,
  async run({ id, note }, scope) {
    const { requestFromTicket } = await import('../../features/triage/request.ts');
    const submission = { capacity: scope.server?.capacity, createdBy: scope.maker() };
    return requestFromTicket(await projectOfTicket(scope, id), id, { ...submission, note });
  },
});

async function projectOfTicket(scope: Scope, id: string): Promise<Project> {
  return scope.project((await getTicket.run({ id }, scope)).repo);
}
