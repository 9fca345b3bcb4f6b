import { type ChildProcess, fork } from 'node:child_process';
import { packageFile } from '../../../config/package-file.ts';
import { Problem } from '../../../config/problem.ts';
import type { Language } from '../../../workspace/syntax.ts';
import type { Answer, Question, Questions, Reply } from './messages.ts';

const MOST_SECONDS = 10;
const CRASHED = 'It crashed ast-grep, as a util can that leads back to itself.';
const TOO_SLOW = `It took over ${MOST_SECONDS} seconds. Use fewer $$$ in one list, and fewer nested rules with "stopBy": "end".`;

export interface Matcher {
  /** Starts its process, and has it load these grammars, ahead of the first question. */
  warmUp(languages: Language[]): void;
  /** One question at a time. */
  ask<Name extends keyof Questions>(name: Name, question: Question<Name>): Promise<Answer<Name> | { error: string }>;
}

/**
 * Lends ast-grep to `work`. It is native code, in which a rule can overflow the stack or run for hours, and no thread
 * can be stopped there. So it has a process of its own, which starts with the first question.
 */
export async function withMatcher<T>(work: (matcher: Matcher) => Promise<T>): Promise<T> {
  let child: ChildProcess | undefined;
  const stop = () => {
    child?.kill('SIGKILL');
    child = undefined;
  };

  const running = (languages: Language[] = []) => {
    if (!child?.connected) child = start(languages);
    return child;
  };

  const ask: Matcher['ask'] = async (name, question) => {
    const reply = await exchange<typeof name>(running(), { name, question });
    if ('answer' in reply) return reply.answer;
    stop();
    if ('error' in reply) return reply;
    // Ctrl-C in the terminal reaches that process too, while this one may go on.
    if ('isInterrupted' in reply) return ask(name, question);
    throw new Problem(
      'unavailable',
      `Guards need ast-grep, which does not run here. Install Burnish again, with its optional dependencies. ${reply.failure}`,
    );
  };

  try {
    return await work({ ask, warmUp: running });
  } finally {
    stop();
  }
}

function start(languages: Language[]): ChildProcess {
  // Node's own variables are for this process, and some slow a start, such as NODE_EXTRA_CA_CERTS.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')));
  const child = fork(packageFile('dist', 'guard-matcher.js'), languages, {
    env,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // If it fails to start while nothing is asked, the next question starts another.
  return child.on('error', () => {});
}

type Outcome<Name extends keyof Questions> = Reply<Name> | { error: string } | { isInterrupted: true };

function exchange<Name extends keyof Questions>(child: ChildProcess, message: object) {
  return new Promise<Outcome<Name>>((resolve) => {
    // Ticks are counted, so that time in which this process was busy or asleep is not held against the rule.
    let ticks = 0;
    const clock = setInterval(() => ++ticks > MOST_SECONDS && settle({ error: TOO_SLOW }), 1000);
    const onExit = (status: number | null, signal: NodeJS.Signals | null) => {
      if (signal === 'SIGINT' || signal === 'SIGTERM') settle({ isInterrupted: true });
      else settle(signal ? { error: CRASHED } : { failure: `Its process exited with status ${status}.` });
    };
    const onError = (error: Error) => settle({ failure: error.message });

    function settle(reply: Outcome<Name>): void {
      clearInterval(clock);
      child.off('message', settle).off('exit', onExit).off('error', onError);
      resolve(reply);
    }
    child.on('message', settle).on('exit', onExit).on('error', onError);
    // A process that is gone says so by its exit.
    child.send(message, () => {});
  });
}
