// Asks a model for proposals, one call to an errand, since a coordinator may have no keys.
import { proposeChanges } from '../../../agents/advisers/improver.ts';
import { exhausted } from '../../../agents/budget.ts';
import { type AgentRecord, openSession } from '../../../agents/loop/session.ts';
import { Problem } from '../../../config/problem.ts';
import { type Errand, runErrand } from '../../../jobs/fleet/ask.ts';
import { type Answer, outputOf, toFault } from '../../../jobs/fleet/protocol.ts';
import type { Project } from '../../../jobs/project.ts';
import { agentRecord } from '../../../jobs/record.ts';
import { sessionApart, specOf } from '../../../jobs/spec.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { ProfileChange } from '../../../shapes/evals/proposal.ts';
import type { Message, ToolDefinition } from '../../../shapes/message.ts';
import { applyChange, giveawayIn, LONGEST_LINE } from './change.ts';
import type { Measurements } from './measurements.ts';

export interface Brief {
  findings: Parameters<typeof proposeChanges>[1];
  most: number;
  tasks: EvalTask[];
  /** What the Coder is told anyway, and so gives nothing away. */
  known: string;
}

type Proposed = Awaited<ReturnType<typeof proposeChanges>>;
type Stored = Awaited<ReturnType<AgentRecord['conversation']>>;
type Turn = Brief & { terms: Parameters<typeof openSession>[0]; stored?: Stored; mayCall: boolean };
type Write =
  { tools: ToolDefinition[] } | { span: Parameters<AgentRecord['span']>[0] } | { message: Message; key: string | null };

const NAME = 'improver';

/** It gives what is to be stored, also after a failure. */
export const PROPOSING: Errand<Turn, { writes: Write[]; answer: Answer }> = {
  name: 'propose',
  kind: 'advice',
  async run({ terms, stored, mayCall, findings, most, tasks, known }, { project, signal }) {
    const writes: Write[] = [];
    const record: AgentRecord = {
      ...(await sessionApart({ ...project, settings: terms.settings }, signal)).session.record,
      async conversation(_, tools) {
        writes.push({ tools });
        return stored ?? { tools, messages: [], keys: [] };
      },
      span: async (span) => void writes.push({ span }),
      append: async (_, message, key) => void writes.push({ message, key }),
    };
    const hasReplied = () => writes.some((write) => 'message' in write && write.message.role === 'assistant');
    const overBudget = async () => (mayCall && !hasReplied() ? undefined : exhausted('costUsd', 'the cap'));

    function vet(change: ProfileChange): void {
      applyChange(findings.profile, change);
      const giveaway = giveawayIn(change.add ?? '', tasks, known);
      if (!giveaway) return;
      throw new Problem('invalid', `"${giveaway}" comes from a task. Give advice that holds for any task.`);
    }

    const session = { ...(await openSession(terms, { ...project, record, signal })), overBudget };
    try {
      const output = await proposeChanges(session, findings, { name: NAME, most, longest: LONGEST_LINE, vet });
      return { writes, answer: { output } };
    } catch (error) {
      if (signal.aborted || !(error instanceof Problem)) throw error;
      return { writes, answer: { problem: toFault(error) } };
    }
  },
};

/** The conversation is kept with the run. Undefined if the cap is met first. */
export async function askForProposals(
  project: Project,
  brief: Brief,
  { runId, isSpent, signal }: Pick<Measurements, 'isSpent' | 'signal'> & { runId: string },
): Promise<Proposed> {
  // No round has the number 0, so the calls are outside the run's own budgets.
  const terms = { ...(await specOf(project, runId)), round: 0 };
  const record = agentRecord(project, terms);
  for (;;) {
    const isBegun = project.store.conversations.idOf(runId, NAME) !== undefined;
    const stored = isBegun ? await record.conversation(NAME, []) : undefined;
    const turn = { ...brief, terms, stored, mayCall: !(await isSpent()) };
    const { writes, answer } = await runErrand(PROPOSING, turn, { project, signal, commits: [] });
    for (const write of writes) {
      if ('tools' in write) await record.conversation(NAME, write.tools);
      else if ('span' in write) await record.span(write.span);
      else await record.append(NAME, write.message, write.key);
    }
    const proposed = outputOf(answer) as Proposed;
    if (proposed || !turn.mayCall) return proposed;
  }
}
