import { z } from 'zod';
import { Problem } from '../config/problem.ts';
import type { Attempt } from '../store/shapes/attempt.ts';
import type { Stop } from '../store/shapes/run.ts';
import type { Checks } from '../workspace/checks/checks.ts';
import type { Shell } from '../workspace/shell/shell.ts';
import { createEditor } from './edits/editor.ts';
import { describeFaults } from './feedback.ts';
import { answerOpenCalls } from './loop/call-tools.ts';
import { takeTurn } from './loop/loop.ts';
import { openAgent, type Session } from './loop/session.ts';
import { argumentsOf, defineTool, type Tool } from './loop/tool.ts';
import { renderPrompt } from './prompt.ts';
import { run, testRunner } from './tools/commands.ts';
import { editPatch, strReplace, writeFile } from './tools/edit.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';

export type CoderEnd = { kind: 'finished' } | { kind: 'asked'; question: string } | { kind: 'stopped'; stop: Stop };

export interface CoderOptions extends Workbench {
  shell: Shell;
  checks: Checks;
  /** Files that the Coder may not change. */
  frozen: string[];
  /** Makes an attempt of the worktree, or says why it is none. */
  submit(summary: string): Promise<'submitted' | 'empty' | 'unchanged'>;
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
    run(options.shell),
    testRunner(options.checks),
    askUser(session),
    finish(options.submit),
  ];
  const agent = await openAgent(session, { role: 'coder', name: 'coder', tools });

  async function readMessages(): Promise<void> {
    const { runs } = session.store;
    for (const { id, text, read } of await runs.messages(session.runId)) {
      if (read) continue;
      await agent.tell(`message-${id}`, renderPrompt('coder-message', { text }));
      await runs.markRead(session.runId, id);
    }
  }

  return {
    isBriefed: (): boolean => agent.conversation.has('request'),

    async brief(briefing: string): Promise<void> {
      await agent.tell('system', renderPrompt('coder'), 'system');
      await agent.tell('request', briefing);
    },

    /** Tells the Coder once why an attempt was rejected. */
    async reject(attempt: Attempt, originals: string[]): Promise<void> {
      const key = `feedback-${attempt.number}`;
      if (agent.conversation.has(key)) return;
      await answerOpenCalls(agent, { resuming: true });
      await agent.tell(
        key,
        renderPrompt('coder-feedback', { number: attempt.number, faults: describeFaults(attempt, originals) }),
      );
    },

    async work(): Promise<CoderEnd> {
      const end = await takeTurn(agent, { lastTool: 'finish', catchUp: readMessages });
      if (end.kind === 'stopped') return end;
      if (end.kind === 'stalled') {
        const reason = `No progress: the Coder ${end.how} Send a message to guide it, or set a stronger model.`;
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
      const result = await submit(summary);
      if (result === 'submitted') return { content: 'Submitted.', ends: true };
      const fault =
        result === 'empty'
          ? 'Nothing has changed, so the diff is empty'
          : 'The files are unchanged from an attempt that was rejected';
      throw new Problem('invalid', `${fault}. Edit them first, or use ask_user if you think that no change is needed.`);
    },
  });
}
