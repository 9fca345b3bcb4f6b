import { z } from 'zod';
import { Problem } from '../config/problem.ts';
import type { Attempt } from '../store/shapes/attempt.ts';
import type { Stop } from '../store/shapes/run.ts';
import type { Checks } from '../workspace/checks/checks.ts';
import type { Shell } from '../workspace/shell/shell.ts';
import { saveOutput } from './context/saved-output.ts';
import { describeLogging, type Logging } from './debug/logging.ts';
import { MARK } from './debug/marked-lines.ts';
import { createEditor } from './edits/editor.ts';
import { describeFaults } from './feedback.ts';
import { openAgent } from './loop/agent.ts';
import { answerOpenCalls } from './loop/call-tools.ts';
import { takeTurn } from './loop/loop.ts';
import type { Session } from './loop/session.ts';
import { argumentsOf, defineTool, type Tool } from './loop/tool.ts';
import type { ProfiledModel } from './profiles/profiles.ts';
import { joinParagraphs, renderPrompt } from './prompt.ts';
import { run, testRunner } from './tools/commands.ts';
import { editPatch, strReplace, writeFile } from './tools/edit.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';
import { subagent } from './tools/subagent.ts';

export type CoderEnd = { kind: 'finished' } | { kind: 'asked'; question: string } | { kind: 'stopped'; stop: Stop };

export interface Submitted {
  outcome: 'submitted' | 'empty' | 'unchanged';
  /** What was removed first. */
  logging: Logging[];
}

export interface CoderOptions extends Workbench {
  model: ProfiledModel;
  shell: Shell;
  checks: Checks;
  /** Files that the Coder may not change. */
  frozen: string[];
  /** Makes an attempt of the worktree, or says why it is none. */
  submit(summary: string): Promise<Submitted>;
}

const Question = z.object({ question: z.string().trim().min(1) });

export type Coder = Awaited<ReturnType<typeof openCoder>>;

/** The agent that writes the change. It has one conversation for the whole run, across attempts and follow-ups. */
export async function openCoder(session: Session, options: CoderOptions) {
  const edit = createEditor({ ...options, scrub: session.scrub });
  const tools = [
    ...readOnlyTools(options),
    strReplace(edit),
    editPatch(edit),
    writeFile(edit),
    run(options.shell, options.checks),
    testRunner(options.checks),
    subagent(session, options),
    askUser(session),
    finish(options.submit),
  ];
  const agent = await openAgent(session, {
    role: 'coder',
    name: 'coder',
    tools,
    model: options.model,
    prompt: renderPrompt('coder'),
    saveOutput: (text) => saveOutput(options.worktree, text),
  });
  const { store, runId, log } = session;
  const debugMode = renderPrompt('coder-debug', { mark: MARK });

  async function debugIfAsked(): Promise<void> {
    if (agent.conversation.has('debug') || !(await store.runs.row(runId)).debug) return;
    await agent.tell('debug', debugMode);
    await log.event({ type: 'debugging', cause: 'request' });
  }

  async function readMessages(): Promise<void> {
    for (const { id, text, read } of await store.runs.messages(runId)) {
      if (read) continue;
      await debugIfAsked();
      await agent.tell(`message-${id}`, renderPrompt('coder-message', { text }));
      await store.runs.markRead(runId, id);
    }
  }

  return {
    isBriefed: (): boolean => agent.conversation.has('request'),

    async brief(briefing: string): Promise<void> {
      await debugIfAsked();
      await agent.tell('request', briefing);
    },

    knowsOf: (attempt: Attempt): boolean => agent.conversation.has(`feedback-${attempt.number}`),

    /** Tells the Coder why an attempt was rejected. One that failed as an earlier one did starts debug mode. */
    async reject(attempt: Attempt, { originals, isRepeat }: { originals: string[]; isRepeat: boolean }): Promise<void> {
      await answerOpenCalls(agent, { resuming: true });
      const feedback = renderPrompt(isRepeat ? 'coder-feedback-repeat' : 'coder-feedback', {
        number: attempt.number,
        faults: describeFaults(attempt, originals),
      });
      await agent.tell(`feedback-${attempt.number}`, joinParagraphs(feedback, isRepeat && debugMode), {
        feedback: true,
      });
      if (isRepeat) await log.event({ type: 'debugging', cause: 'repeated failure' });
    },

    async work(): Promise<CoderEnd> {
      const end = await takeTurn(agent, { lastTool: 'finish', catchUp: readMessages });
      if (end.kind === 'stopped') return end;
      if (end.kind === 'stalled') {
        const reason = `No progress: the Coder ${end.how}${end.tried && `\nIt tried:\n${end.tried}`}\nSend a message to guide it, or set a stronger model.`;
        return { kind: 'stopped', stop: { status: 'needs_human', reason } };
      }
      if (end.call.name === 'finish') return { kind: 'finished' };
      return { kind: 'asked', question: session.scrub(argumentsOf(end.call, Question).question) };
    },
  };
}

function askUser({ store, runId }: Session): Tool {
  return defineTool({
    name: 'ask_user',
    description: 'Pause and ask the user, only when you cannot go on without their answer.',
    schema: Question,
    async run() {
      const isAllRead = (await store.runs.messages(runId)).every((message) => message.read);
      if (isAllRead) return { content: 'Asked. The answer is in the next message.', ends: true };
      return 'Not asked yet: the user sent the next message before your question. Ask again if it leaves the question open.';
    },
  });
}

function finish(submit: CoderOptions['submit']): Tool {
  return defineTool({
    name: 'finish',
    description: 'Submit your change for checks and review. summary is the commit message of the whole change.',
    schema: z.object({ summary: z.string().trim().min(1) }),
    async run({ summary }) {
      const { outcome, logging } = await submit(summary);
      const removed = logging.length > 0 ? `Removed the debug logging from ${describeLogging(logging)}. ` : '';
      if (outcome === 'submitted') return { content: `${removed}Submitted.`, ends: true };
      const fault =
        outcome === 'empty'
          ? 'Nothing has changed, so the diff is empty'
          : 'The files are unchanged from an attempt that was rejected';
      throw new Problem(
        'invalid',
        `${removed}${fault}. Edit them first, or use ask_user if you think that no change is needed.`,
      );
    },
  });
}
