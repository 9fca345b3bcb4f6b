import { hasMemoryModel } from '../../config/models.ts';
import { messageOf } from '../../config/problem.ts';
import { plural } from '../../config/words.ts';
import type { Project } from '../../jobs/project.ts';
import type { Diagnosis, Ticket } from '../../shapes/health/ticket.ts';
import { callsOfTicket, ticketOf } from './tickets.ts';

const MOST_PER_TRIAGE = 5;

/** Has the Memory model diagnose the open tickets that it has not seen, those with most runs first. Gives warnings. */
export async function diagnoseTickets(project: Project, signal: AbortSignal): Promise<string[]> {
  const { store, repository, scrub } = project;
  if (!hasMemoryModel(project.settings, project.env)) return [];
  const rows = (await store.triage.ticketRows(repository.id)).filter((row) => row.status === 'open' && !row.diagnosed);
  const waiting = await Promise.all(rows.map(({ id }) => ticketOf(project, id)));
  waiting.sort((a, b) => b.runs - a.runs);

  const warnings: string[] = [];
  for (const [done, ticket] of waiting.slice(0, MOST_PER_TRIAGE).entries()) {
    try {
      const diagnosis = await ask(project, ticket, signal);
      await store.triage.updateTicket(ticket.id, { diagnosis: diagnosis ?? null, diagnosed: true });
      if (!diagnosis) warnings.push(`Ticket ${ticket.id} has no diagnosis: the model gave none that cites its spans.`);
    } catch (error) {
      signal.throwIfAborted();
      // A provider that is down would otherwise be retried for every ticket.
      const left = plural(waiting.length - done, 'ticket');
      return [...warnings, `The diagnosis of ${left} is left for the next triage. ${scrub(messageOf(error))}`];
    }
  }
  return warnings;
}

/** The call is booked to the run of the newest failure. */
async function ask(project: Project, ticket: Ticket, signal: AbortSignal): Promise<Diagnosis | undefined> {
  const [{ diagnose }, { sessionAbout }] = await Promise.all([
    import('../../agents/advisers/diagnosis.ts'),
    import('../../jobs/spec.ts'),
  ]);
  const [newest] = ticket.spans;
  if (!newest) return undefined;
  const session = await sessionAbout(project, await project.store.runs.row(newest.runId), signal);
  return diagnose(session, ticket, await callsOfTicket(project, ticket));
}
