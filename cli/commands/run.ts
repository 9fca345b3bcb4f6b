import { buffer } from 'node:stream/consumers';
import { messageOf, Problem } from '../../config/problem.ts';
import { decodeText } from '../../config/text-file.ts';
import { validate } from '../../config/validation.ts';
import { type Host, openProject } from '../../graph/project.ts';
import { followRun } from '../../graph/requests/follow.ts';
import { CANCELLED, FeatureRequest, sendMessage, submitRequest, UserMessage } from '../../graph/requests/requests.ts';
import { StorageFault, storageFaultIn } from '../../store/faults.ts';
import type { Switches } from '../../store/tables/queue.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { readAcceptance } from '../acceptance-file.ts';
import { type CommonOptions, EXIT, type Result, repoOf, toRunId } from '../command.ts';
import { onInterrupt, withHost } from '../host.ts';
import { formatEvent } from '../output/event.ts';
import { formatRun } from '../output/run.ts';
import { paint, progress } from '../output/terminal.ts';

interface RunOptions extends CommonOptions, Switches {
  base?: string;
  acceptance?: string[];
  candidates?: string;
  continue?: string;
}

/** A run, and the last of its events that is not to be shown. */
interface Started {
  id: string;
  after: number;
}

export async function run(options: RunOptions, argument?: string): Promise<Result> {
  const text = argument === '-' ? decodeText(await buffer(process.stdin)) : argument;
  return withHost(async (host) => {
    const started = options.continue
      ? await resume(host, toRunId(options.continue), options, text)
      : await start(host, options, text);
    progress(paint('bold', `Run ${started.id}`));
    await watch(host, started, { isOnlooker: text === undefined });
    progress('');

    const ended = await host.store.runs.get(started.id);
    return { json: ended, text: await formatRun(ended), exitCode: ended.status === 'succeeded' ? EXIT.done : EXIT.no };
  });
}

async function start(host: Host, options: RunOptions, prompt = ''): Promise<Started> {
  const root = await findCheckout(repoOf(options));
  const acceptance = await Promise.all((options.acceptance ?? []).map((file) => readAcceptance(root, file)));
  const candidates = options.candidates === undefined ? undefined : Number(options.candidates);
  const request = validate(
    FeatureRequest,
    { prompt, base: options.base, acceptance, candidates, ...switchesIn(options) },
    'Invalid request',
  );
  const { id } = await submitRequest(await openProject(host, root), request, { reserve: true });
  return { id, after: 0 };
}

async function resume(host: Host, id: string, options: RunOptions, text: string | undefined): Promise<Started> {
  if (options.base || options.acceptance || options.candidates) {
    throw new Problem(
      'invalid',
      '--candidates, --base and --acceptance belong to a new request. Leave them out with --continue.',
    );
  }
  const { repo, status } = await host.store.runs.get(id);
  const after = (await host.store.events.after(id, 0)).at(-1)?.id ?? 0;
  if (text !== undefined) {
    const message = validate(UserMessage, { text, ...switchesIn(options) }, 'Invalid message');
    await sendMessage(await openProject(host, await findCheckout(repo)), id, message, { reserve: true });
  } else if (!(await host.store.runs.isUnderWay(id))) {
    throw new Problem(
      'invalid',
      `Run ${id} has stopped (${status}). Add a message to continue it: burnish run --continue ${id} "MESSAGE"`,
    );
  }
  return { id, after };
}

function switchesIn({ allowLostTests, allowCheckChanges, debug }: RunOptions): Switches {
  return { allowLostTests, allowCheckChanges, debug };
}

/** Ctrl-C cancels a run that was started or continued here. An onlooker only stops looking. */
async function watch(host: Host, { id, after }: Started, { isOnlooker }: { isOnlooker: boolean }): Promise<void> {
  const leave = new AbortController();
  const stopListening = onInterrupt(() => {
    if (isOnlooker) return leave.abort();
    progress('Cancelling, and keeping the work so far.');
    host.store.queue.cancel(id, CANCELLED).catch((error: unknown) => progress(`Could not cancel: ${messageOf(error)}`));
  });
  const show = async () => {
    for await (const { event } of followRun(host.store, id, { after, signal: leave.signal })) {
      const lines = formatEvent(event);
      if (lines) progress(lines);
    }
  };
  try {
    const { seeThrough } = await import('../../graph/worker.ts');
    await Promise.all([seeThrough(host, id, leave.signal), show()]);
  } catch (error) {
    const fault = storageFaultIn(error);
    throw fault ? new StorageFault(`${fault.message} Then go on with: burnish run --continue ${id}`, error) : error;
  } finally {
    leave.abort();
    stopListening();
  }
}
