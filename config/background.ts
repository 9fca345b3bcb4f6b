// Heavy work is done in a second process, so that this one goes on answering. A process rather than a thread: it gives
// all its memory back when it ends, and its running out of memory, or a crash in native code, takes no server down.
import { type ChildProcess, fork } from 'node:child_process';
import { packageFile } from './package-file.ts';
import { codeOf, Problem } from './problem.ts';

export interface Watch {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** Work whose input and output are plain data. The background's program, jobs/background.ts, lists each job. */
export interface BackgroundJob<Input, Output> {
  name: string;
  work(input: Input, watch: Watch): Promise<Output>;
}

/** What is kept of an error on its way between the processes. */
interface Fault extends Partial<Pick<Problem, 'kind' | 'retryAfterSeconds' | 'stack'>> {
  message: string;
  code?: string;
  cause?: Fault;
}
type Order = { id: number } & ({ type: 'start'; name: string; input: unknown } | { type: 'abort' });
type Answer = { type: 'done'; output: unknown } | { type: 'failed'; fault: Fault };
type Report = { id: number } & (Answer | { type: 'progress'; done: number; total: number });

/** This much source takes some tens of milliseconds to parse and judge. */
const HEAVY_BYTES = 50_000;

/** A second process. It starts when it is needed, and ends once it has been idle for a while, or with this one. */
export interface Program {
  /** In dist/. */
  file: string;
  /** What it does, for an error's message. */
  does: string;
  idleMs: number;
  nodeFlags?: string[];
}

/** It stays long enough for the next step of the same judgement. */
const JUDGE: Program = { file: 'background.js', does: 'judges large changes', idleMs: 3000 };

/** The sources, as unit tests run them, cannot count on a built program. */
export const IS_BUILT = import.meta.url.endsWith('.js');

let hasBackground = false;
const started = new Map<Program, Background>();
let lastId = 0;

/** For a process that answers requests. A command has nothing better to do than its work, and does it all itself. */
export function allowBackground(): void {
  hasBackground = IS_BUILT;
}

/** Whether work belongs in the background, given how many bytes of source it is about. */
export async function isHeavy(weigh: () => number | Promise<number>): Promise<boolean> {
  return hasBackground && (await weigh()) > HEAVY_BYTES;
}

/** Does a job in the background if it is heavy, and else here. */
export async function doJob<Input, Output>(
  job: BackgroundJob<Input, Output>,
  input: Input,
  bytes: number,
): Promise<Output> {
  return (await isHeavy(() => bytes)) ? inBackground(job.name, input) : job.work(input, {});
}

export async function inBackground<Output>(
  name: string,
  input: unknown,
  { signal, onProgress, program = JUDGE }: Watch & { program?: Program } = {},
): Promise<Output> {
  signal?.throwIfAborted();
  const background = started.get(program) ?? startBackground(program);
  started.set(program, background);
  const { child, listeners, idle } = background;
  const id = ++lastId;
  // A failure to send means that the process is gone, which its listeners are told.
  const send = (order: Order) => child.send(order, () => {});
  const abort = () => send({ id, type: 'abort' });

  signal?.addEventListener('abort', abort);
  child.ref();
  child.channel?.ref();
  try {
    const answer = await new Promise<Answer>((resolve) => {
      listeners.set(id, (report) =>
        report.type === 'progress' ? onProgress?.(report.done, report.total) : resolve(report),
      );
      send({ id, type: 'start', name, input });
    });
    signal?.throwIfAborted();
    if (answer.type === 'failed') throw errorOf(answer.fault);
    return answer.output as Output;
  } finally {
    signal?.removeEventListener('abort', abort);
    listeners.delete(id);
    if (listeners.size === 0) {
      child.unref();
      child.channel?.unref();
      idle.refresh();
    }
  }
}

interface Background {
  child: ChildProcess;
  /** One for each job that is under way. */
  listeners: Map<number, (report: Report) => void>;
  idle: NodeJS.Timeout;
}

function startBackground(program: Program): Background {
  // Detached, so that Ctrl-C in the terminal leaves it to finish what a draining server waits for.
  const child = fork(packageFile('dist', program.file), {
    execArgv: program.nodeFlags ?? [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    detached: true,
  });
  const listeners: Background['listeners'] = new Map();
  const isCurrent = () => started.get(program)?.child === child;
  const end = (how: string) => {
    if (isCurrent()) started.delete(program);
    const message = `The process that ${program.does} ended early (${how}). See that the machine has free memory, and try again.`;
    for (const [id, tell] of listeners) tell({ id, type: 'failed', fault: { kind: 'unavailable', message } });
  };
  child.on('message', (report: Report) => listeners.get(report.id)?.(report));
  child.on('error', (error) => end(error.message));
  child.on('exit', (status, signal) => end(signal ?? `exit status ${status}`));

  const idle = setTimeout(() => {
    if (listeners.size > 0 || !isCurrent()) return;
    started.delete(program);
    child.kill();
  }, program.idleMs).unref();
  return { child, listeners, idle };
}

/** The background's side: does these jobs, any number at once, until the process that started it has gone. */
export function answerJobs(jobs: BackgroundJob<never, unknown>[]): void {
  const running = new Map<number, AbortController>();
  const send = (report: Report) => process.send?.(report, () => {});

  process.on('disconnect', () => process.exit());
  process.on('message', async (order: Order) => {
    const { id } = order;
    if (order.type === 'abort') return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const job = jobs.find(({ name }) => name === order.name);
      if (!job) throw new Error(`The background has no job called ${order.name}.`);
      const onProgress = (done: number, total: number) => send({ id, type: 'progress', done, total });
      const output = await job.work(order.input as never, { signal: controller.signal, onProgress });
      send({ id, type: 'done', output });
    } catch (error) {
      send({ id, type: 'failed', fault: faultOf(error) });
    } finally {
      running.delete(id);
    }
  });
}

function faultOf(error: unknown): Fault {
  const { message, stack, cause } = error instanceof Error ? error : new Error(String(error));
  const problem = error instanceof Problem && { kind: error.kind, retryAfterSeconds: error.retryAfterSeconds };
  return { message, stack, code: codeOf(error), cause: cause ? faultOf(cause) : undefined, ...problem };
}

function errorOf({ message, stack, code, cause, kind, retryAfterSeconds }: Fault): Error {
  const options = { retryAfterSeconds, ...(cause && { cause: errorOf(cause) }) };
  const error = kind ? new Problem(kind, message, options) : new Error(message, options);
  return Object.assign(error, stack && { stack }, code && { code });
}
