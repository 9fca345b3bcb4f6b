import type { Attempt } from '../shapes/attempt.ts';
import type { Stop } from '../shapes/run.ts';
import { stopFor } from '../shapes/run.ts';
import type { Checks } from '../workspace/checks/checks.ts';
import type { Shell } from '../workspace/shell/shell.ts';
import { withApproval } from './approval.ts';
import { saveOutput } from './context/tool-result.ts';
import { MARK } from './debug/marked-lines.ts';
import { createEditor } from './edits/editor.ts';
import type { Vetting } from './edits/uncommittable.ts';
import { describeFaults } from './feedback.ts';
import { type FirstTouch, type Touchable, touchedByLastStep } from './first-touch.ts';
import { openAgent } from './loop/agent.ts';
import { argumentsOf } from './loop/arguments.ts';
import { answerOpenCalls } from './loop/call-tools.ts';
import { passOn, unheardMessages } from './loop/conversation.ts';
import { takeTurn } from './loop/loop.ts';
import type { Session } from './loop/session.ts';
import type { ProfiledModel } from './profiles/profiles.ts';
import { joinParagraphs, renderPrompt } from './prompt.ts';
import { run, testRunner } from './tools/commands.ts';
import { editPatch, strReplace, writeFile } from './tools/edit.ts';
import { askUser, finish, hasHadNotice, Question, type Submit } from './tools/endings.ts';
import type { McpServers } from './tools/mcp/servers.ts';
import { mcpTools } from './tools/mcp/tools.ts';
import { type PackageOptions, packageVersion } from './tools/package-version.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';
import { subagent } from './tools/subagent.ts';

export type CoderEnd = { kind: 'finished' } | { kind: 'stopped'; stop: Stop };

export function asking(question: string): CoderEnd {
  const stop = stopFor('question', `The Coder asks: ${question}\nSend a message with the answer.`);
  return { kind: 'stopped', stop: { ...stop, asks: { type: 'question', text: question } } };
}

/** What has happened to the Coder's work since its last turn. It is told once for each key. */
export interface News {
  key: string;
  text: string;
}

export interface CoderOptions extends Workbench, PackageOptions {
  onTouch: FirstTouch;
  changed: Touchable['changed'];
  model: ProfiledModel;
  shell: Shell;
  needsApproval(command: string): boolean;
  checks: Checks;
  mcp: McpServers;
  /** Files that the Coder may not change. */
  frozen: string[];
  vetting: Vetting;
  submit: Submit;
  /** What the Coder should hear before its change is submitted, if anything. It hears such a thing once. */
  lastNotice(): Promise<string | undefined>;
  news?: News[];
}

export type Coder = Awaited<ReturnType<typeof openCoder>>;

/** The key of the briefing in the conversation. */
export const BRIEFING = 'request';

/** The agent that writes the change. Each candidate has one conversation, across attempts and follow-ups. */
export async function openCoder(session: Session, options: CoderOptions) {
  const edit = createEditor(options);
  const hasNews = async (): Promise<boolean> => (await unheardMessages(session, agent.conversation)).length > 0;
  const notice = async (): Promise<string | undefined> =>
    hasHadNotice(agent.conversation.messages) ? undefined : options.lastNotice();
  const tools = [
    ...readOnlyTools(options),
    strReplace(edit),
    editPatch(edit),
    writeFile(edit),
    withApproval(run(options.shell, options.checks), session, options.needsApproval),
    testRunner(options.checks),
    // Without a set-up, no package can be added.
    ...(options.checks.commands.setup ? [packageVersion(options)] : []),
    ...mcpTools(options.mcp, session.signal),
    subagent(session, options),
    askUser(session, hasNews),
    finish(options.submit, notice),
  ];
  const agent = await openAgent(session, {
    role: 'coder',
    name: 'coder',
    tools,
    model: options.model,
    prompt: renderPrompt('coder'),
    saveOutput: (text) => saveOutput(options.worktree, text),
  });
  const { record, log } = session;
  const debugMode = renderPrompt('coder-debug', { mark: MARK });

  async function debugIfAsked(): Promise<void> {
    if (agent.conversation.has('debug') || !(await record.switches()).debug) return;
    await agent.tell('debug', debugMode);
    await log.event({ type: 'debugging', cause: 'request' });
  }

  /** Only the request or a message can ask for debug mode, so the run is looked at only after those. */
  async function catchUp(): Promise<void> {
    const unread = await unheardMessages(session, agent.conversation);
    const isStarting = !agent.conversation.messages.some((message) => message.role === 'assistant');
    if (isStarting || unread.length > 0) await debugIfAsked();
    for (const { key, text } of options.news ?? []) await agent.tell(key, text);
    await passOn(record, unread, agent.tell);
  }

  return {
    isBriefed: (): boolean => agent.conversation.has(BRIEFING),

    brief: (briefing: string): Promise<void> => agent.tell(BRIEFING, briefing),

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
      const beforeReply = () =>
        options.onTouch(agent.conversation, () => touchedByLastStep(agent.conversation, options));
      const end = await takeTurn(agent, { lastTool: 'finish', catchUp, beforeReply });
      if (end.kind === 'stopped') return end;
      if (end.kind === 'stalled') {
        const reason = `No progress: the Coder ${end.how}${end.tried && `\nIt tried:\n${end.tried}`}\nSend a message to guide it, or set a stronger model.`;
        return { kind: 'stopped', stop: stopFor('no-progress', reason) };
      }
      if (end.call.name === 'finish') return { kind: 'finished' };
      return asking(session.scrub(argumentsOf(end.call, Question).question));
    },
  };
}
