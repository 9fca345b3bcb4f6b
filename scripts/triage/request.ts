import { bullets, fenced, joinParagraphs, renderPrompt, section } from '../../agents/prompt.ts';
import { validate } from '../../config/validation.ts';
import { plural } from '../../config/words.ts';
import type { Project } from '../../graph/project.ts';
import { FeatureRequest, submitRequest } from '../../graph/requests/requests.ts';
import type { Run } from '../../store/shapes/run.ts';
import type { Ticket } from '../../store/shapes/ticket.ts';
import type { Admission } from '../../store/tables/queue.ts';
import { requireOpen, ticketOf, withTicketsLocked } from './tickets.ts';

const MOST_EXAMPLES = 8;

/** Queues a run that is to mend the ticket's cause. A ticket that has one gives that, unless it was cancelled. */
export function requestFromTicket(
  project: Project,
  id: string,
  { note, ...admission }: Admission & { note?: string },
): Promise<Run> {
  const { store } = project;
  return withTicketsLocked(project, async () => {
    const ticket = await ticketOf(project, id);
    requireOpen(ticket);
    const earlier = ticket.requestId ? await store.runs.get(ticket.requestId) : undefined;
    if (earlier && earlier.status !== 'cancelled') return earlier;
    const request = validate(FeatureRequest, { prompt: promptFor(ticket, note) }, 'Invalid request');
    const run = await submitRequest(project, request, admission);
    await store.triage.updateTicket(id, { requestId: run.id });
    return run;
  });
}

function promptFor({ title, count, runs, spans, diagnosis }: Ticket, note: string | undefined): string {
  const examples = [...new Set(spans.map(({ text }) => text))].slice(0, MOST_EXAMPLES);
  return joinParagraphs(
    renderPrompt('ticket-request', { title, times: plural(count, 'time'), runs: plural(runs, 'run') }),
    section('Examples', fenced(bullets(examples))),
    section("A model's diagnosis, which may be wrong", diagnosis?.cause, diagnosis?.remedy),
    section('From the user', note?.trim()),
  );
}
