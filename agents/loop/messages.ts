import type { Conversation } from '../../store/tables/conversations.ts';
import { describeAllowances } from '../briefing.ts';
import { joinParagraphs, renderPrompt } from '../prompt.ts';
import type { Session } from './session.ts';

export interface Unheard {
  id: number;
  text: string;
  /** True when another candidate has read it. */
  read: boolean;
  /** What another candidate had asked, if this was its answer. */
  question?: string;
}

const messageKey = (id: number): string => `message-${id}`;

/** The user's messages that a Coder has yet to read, oldest first. */
export async function unheardMessages(
  { store, runId }: Pick<Session, 'store' | 'runId'>,
  conversation: Conversation,
): Promise<Unheard[]> {
  const messages = await store.runs.messages(runId);
  const isUnheard = ({ id, read }: Unheard) => !read || !conversation.has(messageKey(id));
  if (!messages.some((message) => message.read && isUnheard(message))) return messages.filter(isUnheard);

  const events = await store.events.ofTypes(runId, ['question', 'approval', 'message']);
  const questions = events.flatMap((event, i) => {
    const before = events[i - 1];
    if (event.type !== 'message') return [];
    if (before?.type === 'question') return [before.text];
    return [before?.type === 'approval' && before.state === 'asked' ? `May I run this? ${before.command}` : undefined];
  });
  return messages
    .map((message, i) => (message.read ? { ...message, question: questions[i] } : message))
    .filter(isUnheard);
}

/** Puts each message into a Coder's conversation, by `tell`, with what the user now allows. */
export async function passOn(
  { store, runId }: Pick<Session, 'store' | 'runId'>,
  messages: Unheard[],
  tell: (key: string, content: string) => Promise<void>,
): Promise<void> {
  for (const { id, text, read, question } of messages) {
    const allowances = describeAllowances(await store.runs.row(runId));
    const asked = question && renderPrompt('coder-rival-question', { question });
    await tell(messageKey(id), joinParagraphs(asked, renderPrompt('coder-message', { text }), allowances));
    if (!read) await store.runs.markRead(runId, id);
  }
}
