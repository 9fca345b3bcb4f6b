import { z } from 'zod';
import { getMetrics, getStats, getTrends } from '../../app/health/stats.ts';
import {
  dismissTicket,
  getTicket,
  listAlerts,
  listTickets,
  makeEvalCase,
  reopenTicket,
  requestRemedy,
  runTriage,
} from '../../app/health/triage.ts';
import { listWorkers } from '../../app/health/workers.ts';
import { route, sendQueued } from '../route.ts';

export const healthRoutes = [
  route('GET /v1/stats', getStats, {
    scope: 'read',
    summary: 'Get the statistics, in total and by day, model, profile, repository and tool',
    returns: 'A figure is null when nothing is known of it',
  }),
  route('GET /v1/stats/trends', getTrends, {
    scope: 'read',
    summary: 'Get only the reward and the first-try, duplicate and keep rates, by day',
    returns: 'A day without requests is left out',
  }),
  route('GET /v1/workers', listWorkers, {
    scope: 'read',
    summary: "List the fleet's workers, and count the jobs that wait for them",
    returns: 'Without a fleet, both lists are empty',
  }),
  route('GET /metrics', getMetrics, {
    scope: 'read',
    summary: 'Get the metrics for Prometheus',
    returns: { description: "In Prometheus's text format", content: { 'text/plain': { schema: z.string() } } },
    async send(c, metrics) {
      const registry = (await import('../metrics.ts')).registryOf(metrics);
      return c.text(await registry.metrics(), 200, { 'Content-Type': registry.contentType });
    },
  }),

  route('POST /v1/triage', runTriage, {
    summary: 'Open, update and close tickets now',
    body: 'Which repository',
    returns: 'The tickets',
    problems: ['too-many', 'unavailable'],
  }),
  route('GET /v1/alerts', listAlerts, { scope: 'read', summary: 'List alerts, newest first', returns: 'One page' }),
  route('GET /v1/tickets', listTickets, { scope: 'read', summary: 'List tickets, newest first', returns: 'One page' }),
  route('GET /v1/tickets/{id}', getTicket, { scope: 'read', summary: 'Get a ticket', returns: 'The ticket' }),
  route('POST /v1/tickets/{id}/dismiss', dismissTicket, {
    summary: 'Set a ticket aside until its failure raises an alert',
    returns: 'The ticket',
    problems: ['too-many'],
  }),
  route('POST /v1/tickets/{id}/reopen', reopenTicket, {
    summary: 'Open a closed or dismissed ticket again',
    returns: 'The ticket',
    problems: ['too-many'],
  }),
  route('POST /v1/tickets/{id}/eval', makeEvalCase, {
    summary: "Make an eval task of one of a ticket's runs",
    body: 'Which run, and which suite',
    status: 201,
    returns: 'The task, or the one made of that run before',
    problems: ['conflict', 'too-large', 'too-many', 'unavailable'],
  }),
  route('POST /v1/tickets/{id}/request', requestRemedy, {
    summary: "Queue a request to remove a ticket's cause",
    body: 'What else to tell the Coder',
    status: 202,
    returns: 'The run, or the one that the ticket has',
    problems: ['conflict', 'too-large', 'too-many', 'unavailable'],
    send: sendQueued,
  }),
];
