import { setTimeout as sleep } from 'node:timers/promises';
import { isUnderWay, type Run } from '../../shapes/run.ts';
import { TOKEN } from '../server.ts';
import { promptOf, type Ticket } from './tickets.ts';

const POLL_MS = 400;
/** Only there to turn a run that hangs into a flaw. */
const PATIENCE_MS = 600_000;

interface Means {
  url(): string | undefined;
  isGoing(): boolean;
  /** Called once the server has taken the ticket's message. */
  onSent(ticket: Ticket): void;
}

/**
 * Does what a careful user does: submits until the server answers, says what the ticket has to say, and waits for the
 * end. Undefined if the benchmark ends first.
 */
export async function seeTicketThrough(ticket: Ticket, server: Means): Promise<Run | undefined> {
  const deadline = performance.now() + PATIENCE_MS;

  /** Undefined when it is not known what became of the request. */
  async function send(route: string, body?: object): Promise<Run | undefined> {
    const url = server.url();
    if (!url) return undefined;
    const answer = await fetch(`${url}/v1/requests${route}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${TOKEN}`, 'idempotency-key': `ticket-${ticket.number}` },
      body: body && JSON.stringify(body),
    })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch(() => undefined);
    if (!answer || answer.status === 429) return undefined;
    if (answer.status >= 300) throw new Error(`Ticket ${ticket.number} was answered with ${answer.text}`);
    return JSON.parse(answer.text);
  }

  const { message, candidates } = ticket;
  let id: string | undefined;
  let isSent = false;
  while (server.isGoing()) {
    if (performance.now() > deadline) throw new Error(`Ticket ${ticket.number} (run ${id}) never ended.`);
    const run = await (id ? send(`/${id}`) : send('', { prompt: promptOf(ticket), candidates }));
    id ??= run?.id;
    const isAtWork = run && isUnderWay(run.status) && run.usage.toolCalls > 0;
    const isDue = { asked: run?.cause === 'question', cancelled: run?.cause === 'cancelled', 'at work': isAtWork };
    if (message && !isSent && isDue[message.when]) {
      // A repeat has the same key, and sends nothing.
      while (server.isGoing() && !(await send(`/${id}/messages`, { text: message.text }))) await sleep(POLL_MS);
      isSent = true;
      server.onSent(ticket);
    } else if (message?.when === 'cancelled' && !isSent && isAtWork) await send(`/${id}/cancel`, {});
    else if (run && !isUnderWay(run.status)) return run;
    await sleep(POLL_MS);
  }
  return undefined;
}
