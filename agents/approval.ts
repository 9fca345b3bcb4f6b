import { Problem } from '../config/problem.ts';
import type { ToolCall } from '../shapes/message.ts';
import type { Stop } from '../shapes/run.ts';
import { stopFor } from '../shapes/run.ts';
import type { Session } from './loop/session.ts';
import { type Clearance, type Tool, textArguments } from './loop/tool.ts';

/** The whole message, so that "yes, but not there" runs nothing. */
export const YES =
  /^[\s"'`“]*(approved?|yes|y|ok(ay)?|allow(ed)?|go ahead|run it)([\s,]+(please|go ahead|run it|approved?))*[\s.!"'`”]*$/i;

/** Asks a person whether a call may run `command`. The first message after the question is the answer. */
async function seekApproval(session: Session, callId: string, command: string): Promise<Clearance> {
  const { record, log } = session;
  if (session.isUnattended) return 'refused';
  // A server may give two conversations the same call id, and one candidate's approval must not pass for another's.
  const candidate = session.candidate > 1 ? session.candidate : undefined;
  const events = await record.events(['approval', 'message']);
  const at = events.findLastIndex(
    (event) => event.type === 'approval' && event.callId === callId && (event.candidate ?? 1) === session.candidate,
  );
  const last = events[at];
  if (last?.type !== 'approval') return 'held';
  // It was let go before, and may have run since.
  if (last.state === 'granted') return 'free';
  if (last.state === 'refused') return 'refused';

  const answer = events.slice(at).find((event) => event.type === 'message');
  if (!answer) return 'held';
  const decision = YES.test(answer.text) ? 'granted' : 'refused';
  await log.event({ type: 'approval', callId, candidate, command, state: decision });
  return decision;
}

export function approvalStop(call: ToolCall): Stop {
  const { command = '' } = textArguments(call);
  const reason = `There is no sandbox, and the Coder wants to run:\n\n${printable(command)}\n\nSend "approve" to run it with your permissions. Any other message refuses it.`;
  return { ...stopFor('approval', reason), asks: { type: 'approval', state: 'asked', callId: call.id, command } };
}

/** No control character or change of direction may hide a part of what is being approved. */
function printable(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** The `run` tool, with each command that `needsApproval` held until a person has answered. */
export function withApproval(tool: Tool, session: Session, needsApproval: (command: string) => boolean): Tool {
  const toApprove = (call: ToolCall) => {
    const { command } = textArguments(call);
    return command && needsApproval(command) ? command : undefined;
  };
  return {
    ...tool,
    async clear(call) {
      const command = !call.scrubbed && toApprove(call);
      return command ? seekApproval(session, call.id, command) : 'free';
    },
    async call(call) {
      if (!call.scrubbed || !toApprove(call)) return tool.call(call);
      throw new Problem(
        'invalid',
        'This needs approval, and holds a secret, which nobody may be shown. Leave that out.',
      );
    },
  };
}
