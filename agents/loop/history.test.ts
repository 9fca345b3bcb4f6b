import { describe, expect, it } from 'vitest';
import type { Message, ToolMessage } from '../../store/shapes/message.ts';
import { countFruitless, currentStep, endingCall, stepsSinceNews } from './history.ts';

const NEWS: Message = { role: 'user', content: 'Do it.' };
const NUDGE: Message = { ...NEWS, nudge: true };
const TALK: Message = { role: 'assistant', content: 'Hm.', toolCalls: [] };
const FAILED = { errorClass: 'InvalidArguments' } as const;

const step = (args: string, result: Partial<ToolMessage> = {}): Message[] => [
  { role: 'assistant', content: '', toolCalls: [{ id: args, name: 'grep', arguments: args }] },
  { role: 'tool', callId: args, content: 'same', ...result },
];

describe('the current step', () => {
  it('is the last reply with the results that it has so far', () => {
    const [reply, result] = step('b') as [Message, Message];
    expect(currentStep([NEWS, ...step('a'), reply])).toEqual({ reply, results: [] });
    expect(currentStep([NEWS, ...step('a'), reply, result])).toEqual({ reply, results: [result] });
  });

  it('is over once someone has spoken', () => {
    expect([[], [...step('a'), NEWS], [TALK, NUDGE]].map(currentStep)).toEqual([undefined, undefined, undefined]);
  });

  it('has an ending call only when a result says so', () => {
    const steps = stepsSinceNews([...step('a'), ...step('b', { ends: true })]);
    expect(steps.map((each) => endingCall(each)?.id)).toEqual([undefined, 'b']);
  });
});

it.each<[string, Message[], number]>([
  ['a repeated call', [...step('a'), ...step('a'), ...step('a')], 2],
  ['two calls in turn', [...step('a'), ...step('b'), ...step('a'), ...step('b')], 2],
  ['one error from different arguments', [...step('a', FAILED), ...step('b', FAILED)], 1],
  ['talk, across nudges', [TALK, NUDGE, TALK], 2],
  ['nothing before a new result', [...step('a'), ...step('a'), ...step('a', { content: 'other' })], 0],
  ['nothing before news', [...step('a'), ...step('a'), NEWS, ...step('a')], 0],
])('fruitless steps count %s', (_, messages, count) => {
  expect(countFruitless(stepsSinceNews([NEWS, ...messages]))).toBe(count);
});
