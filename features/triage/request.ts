import { describeSpan } from '../../agents/advisers/diagnosis.ts';
import { joinParagraphs, renderPrompt, section } from '../../agents/prompt.ts';
import { Problem } from '../../config/problem.ts';
import { validate } from '../../config/validation.ts';
import { plural } from '../../config/words.ts';
import type { Project } from '../../jobs/project.ts';
import type { Call } from '../../shapes/health/alert.ts';
import type { Ticket } from '../../shapes/health/ticket.ts';
import type { Run } from '../../shapes/run.ts';
import { type Submission, submitRequest } from '../requests/requests.ts';
import { FeatureRequest } from '../requests/shapes.ts';
import { callsOfTicket, ticketOf, withTicketsLocked } from './tickets.ts';

const MOST_EXAMPLES = 6;
const LONGEST_EXAMPLE = 800;

/** Queues a run that is to mend the ticket's cause. A ticket that has one gives that, unless it was cancelled. */
export function requestFromTicket(
  project: Project,
  id: string,
  { note, ...submission }: Submission & { note?: string },
): Promise<Run> {
  const { store } = project;
  return withTicketsLocked(project, async () => {
    const ticket = await ticketOf(project, id);
    if (ticket.status !== 'open') {
      const remedy = `Open it first, with \`burnish triage reopen ${id}\`.`;
      throw new Problem('conflict', `Ticket ${id} is ${ticket.status}. ${remedy}`);
    }
    const earlier = ticket.requestId ? await store.runs.get(ticket.requestId) : undefined;
    if (earlier && earlier.result !== 'cancelled') return earlier;
    const prompt = promptFor(ticket, await callsOfTicket(project, ticket), note);
    const request = validate(FeatureRequest, { prompt }, 'Invalid request');
    const run = await submitRequest(project, request, submission);
    await store.triage.updateTicket(id, { requestId: run.id });
    return run;
  });
}

function promptFor(ticket: Ticket, calls: Call[], note: string | undefined): string {
  const { title, count, runs, spans, diagnosis } = ticket;
  const examples = new Set(spans.map((link) => describeSpan(ticket, link, { calls, room: LONGEST_EXAMPLE })));
  return joinParagraphs(
    renderPrompt('ticket-request', { title, times: plural(count, 'time'), runs: plural(runs, 'run') }),
    section('Examples', ...[...examples].slice(0, MOST_EXAMPLES)),
    section("A model's diagnosis, which may be wrong", diagnosis?.cause, diagnosis?.remedy),
    section('From the user', note?.trim()),
  );
}
