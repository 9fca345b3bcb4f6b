import { NO_REPLY } from '../../shapes/message.ts';
import { stopFor } from '../../shapes/run.ts';
import { BRIEFING, type Coder, type CoderEnd, type News } from '../coder.ts';
import { MARK } from '../debug/marked-lines.ts';
import { describeFaults } from '../feedback.ts';
import { type FirstTouch, filesNamedIn, type Touchable } from '../first-touch.ts';
import { conversationName, openConversation, passOn, unheardMessages } from '../loop/conversation.ts';
import type { Session } from '../loop/session.ts';
import { renderPrompt } from '../prompt.ts';
import { type OutsideOptions, workOnce } from './work.ts';

const MOST_REFUSALS = 2;

/** Another agent's command line as the Coder. Its conversation holds what it was told, and how each turn ended. */
export async function openOutsideCoder(
  session: Session,
  options: OutsideOptions & Touchable & { onTouch: FirstTouch; request: string; news?: News[] },
): Promise<Coder> {
  const { record, log, scrub } = session;
  const conversation = await openConversation(record, conversationName('coder', session.candidate));
  const { messages } = conversation;
  const tell = (key: string, content: string, feedback?: true) =>
    conversation.append({ role: 'user', content: scrub(content).toWellFormed(), ...(feedback && { feedback }) }, key);
  if (messages.length === 0) await conversation.append({ role: 'system', content: renderPrompt('outside') });

  async function debug(cause: 'request' | 'repeated failure'): Promise<void> {
    if (conversation.has('debug')) return;
    await tell('debug', renderPrompt('outside-debug', { mark: MARK }));
    await log.event({ type: 'debugging', cause });
  }

  /** Whether the user has said anything new. */
  async function catchUp(): Promise<boolean> {
    const unheard = await unheardMessages(session, conversation);
    if ((await record.switches()).debug) await debug('request');
    for (const { key, text } of options.news ?? []) await tell(key, text);
    await passOn(record, unheard, tell);
    return unheard.length > 0;
  }

  async function work(refusals = 0): Promise<CoderEnd> {
    await catchUp();
    // A replay must not pay for a turn whose attempt is made already.
    if (conversation.has(`submitted-${messages.length}`)) return { kind: 'finished' };
    const spent = await session.overBudget('coder');
    if (spent) return { kind: 'stopped', stop: spent };

    // What it reads cannot be seen, so the files that the request names stand for that.
    const touched = async () => [...(await filesNamedIn(options.request, options)), ...(await options.changed())];
    await options.onTouch(conversation, touched);
    const { said, ...end } = await workOnce(session, options, conversation);
    const key = end.kind === 'finished' ? `submitted-${messages.length + 1}` : undefined;
    session.afterEdit?.();
    await conversation.append({ role: 'assistant', content: said || NO_REPLY, toolCalls: [] }, key);
    if (end.kind === 'refused') {
      await tell(`refusal-${messages.length}`, renderPrompt('outside-refusal', { fault: end.fault }), true);
      if (refusals < MOST_REFUSALS) return work(refusals + 1);
      const reason = `No progress: the Coder's files cannot be submitted. Send a message to guide it.\n${end.fault}`;
      return { kind: 'stopped', stop: stopFor('no-progress', reason) };
    }
    // A message cannot reach a process under way, so it gets a turn of its own before the work is judged.
    return (await catchUp()) ? work(refusals) : end;
  }

  return {
    isBriefed: () => conversation.has(BRIEFING),
    brief: (briefing) => tell(BRIEFING, briefing),
    knowsOf: ({ number }) => conversation.has(`feedback-${number}`),
    async reject(attempt, { originals, isRepeat }) {
      if (isRepeat) await debug('repeated failure');
      const faults = describeFaults(attempt, originals, { isOutside: true });
      await tell(
        `feedback-${attempt.number}`,
        renderPrompt('outside-feedback', { number: attempt.number, faults }),
        true,
      );
    },
    work: () => work(),
  };
}
