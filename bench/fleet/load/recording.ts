// One real worker's run, as a proxy between it and its coordinator sees it.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Batch, Call } from '../../../jobs/fleet/protocol.ts';
import type { Run } from '../../../shapes/run.ts';
import { configure, FINISH, playThrough, toCall } from '../../coder/burnish.ts';
import { scriptedModel } from '../../coder/scripted-model.ts';
import { actionsIn } from '../../coder/workload.ts';
import type { Fleet } from '../fleet.ts';

/** One request of record calls. */
export interface Sending {
  calls: Call[];
  /** From the answer to the request before. */
  pauseMs: number;
  /** It reports a reply of a model, and so begins a step. */
  isReply: boolean;
}

export interface Recording {
  run: Run;
  sendings: Sending[];
}

/** Then come `finish`, the Reviewer's reply and the Memory agent's. */
export const ACTIONS = 28;
/** So that each reading of the daily cost has something to add, and the cap is never reached. */
const PRICE = { input: 0.0001, output: 0.0001 };

export async function record(fleet: Fleet, repo: string): Promise<Recording> {
  const sendings: Sending[] = [];
  let answeredAt: number | undefined;

  const proxy = createServer(async (request, response) => {
    const { url = '', method, headers } = request;
    const body = await buffer(request);
    if (url.endsWith('/calls')) {
      const { calls }: Batch = JSON.parse(body.toString());
      const now = performance.now();
      sendings.push({ calls, pauseMs: now - (answeredAt ?? now), isReply: calls.some(isModelSpan) });
      response.on('finish', () => {
        answeredAt = performance.now();
      });
    }
    forward(fleet.server.url + url, { method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    })
      .on('error', () => response.destroy())
      .end(body);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  // The first run clones and indexes, which a worker does once.
  const calls = [...actionsIn(repo, ACTIONS).map(toCall), FINISH];
  const atOnce = await scriptedModel();
  configure(repo, atOnce);
  const stopWorker = await fleet.addWorker({ concurrency: 1, url });
  await playThrough(fleet.server, atOnce.add(calls));
  sendings.length = 0;
  answeredAt = undefined;

  // The replay adds the model's silence. Its speech is recorded, since a worker passes the words on as they come.
  const speaking = await scriptedModel({ thinkMs: 0, speakMs: 700 });
  configure(repo, speaking, { price: PRICE });
  const id = await playThrough(fleet.server, speaking.add(calls));
  await stopWorker();
  proxy.close().closeAllConnections();
  return { run: (await (await fleet.server.send(`/v1/requests/${id}`)).json()) as Run, sendings };
}

function isModelSpan({ method, args: [span] }: Call): boolean {
  return method === 'span' && (span as { kind: string }).kind === 'model';
}
