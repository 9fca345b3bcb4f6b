import { expect, test } from 'vitest';
import { linesOf } from '../activity/steps.ts';
import { awaited, lastShown } from '../reply/kinds.ts';
import { advance, NO_PROGRESS, NODES, stateOf } from './progress.ts';

function after(...events) {
  const numbered = events.map((event, index) => ({ id: index + 1, at: '', event }));
  return advance(NO_PROGRESS, numbered);
}
const nodes = (names) => names.split(' ').map((node) => ({ type: 'node', node }));
const status = (name) => ({ type: 'status', status: name, reason: 'Why.' });
const states = ({ place }, name) => NODES.map((node) => stateOf(node, place, name)).join(' ');
const asked = { type: 'approval', state: 'asked', command: 'make' };

test('a review that sends the work back is a loop, and going on after a question is none', () => {
  const progress = after(
    ...nodes('prepare recall code'),
    status('queued'),
    ...nodes('prepare recall code verify review code'),
  );
  expect(progress.place.loops).toBe(1);
  expect(states(progress, 'running')).toBe('done done current ahead ahead ahead ahead');
});

test('a run that failed stopped where it failed, though it went on to remember', () => {
  expect(states(after(...nodes('prepare recall code remember')), 'failed')).toBe(
    'done done stopped ahead ahead done ahead',
  );
});

test('streamed text grows, starts again with a retry, and gives way to the whole reply', () => {
  const token = (text, offset) => ({ type: 'token', agent: 'coder', text, offset });
  const tokens = [token('Lost ', 0), token('I will ', 0), token('look', 7)];
  expect(after(...tokens)).toMatchObject({ speech: [{ text: 'I will look' }], events: [], lastEventId: 3 });
  expect(after(...tokens, { type: 'said', agent: 'coder', text: 'I will look' }).speech).toEqual([]);
});

test('rivals that work side by side each keep their own words and their own place', () => {
  const token = (candidate, text, offset) => ({ type: 'token', candidate, agent: 'coder', text, offset });
  const node = (candidate, name) => ({ type: 'node', candidate, node: name });
  const { speech } = after(token(1, 'One ', 0), token(2, 'Two ', 0), token(1, 'goes on', 4), node(3, 'code'));
  expect(speech.map(({ text }) => text)).toEqual(['One goes on', 'Two ']);

  const first = ['prepare', 'recall', 'code', 'verify', 'review'].map((name) => node(1, name));
  expect(after(...first, ...['prepare', 'recall'].map((name) => node(2, name)), node(1, 'code')).place.loops).toBe(1);
  expect(after(node(2, 'recall'), ...first, node(2, 'code')).place.loops).toBe(0);

  const { events } = after({ type: 'said', candidate: 2, agent: 'coder', text: 'Done' });
  expect(linesOf(events)[0].step.label).toBe('coder 2');
});

test('a held command awaits a person from the pause to the next message, even if the run is cancelled', () => {
  const paused = [asked, status('needs_human')];
  expect(awaited('needs_human', after(asked))).toBeUndefined();
  expect(awaited('needs_human', after(...paused))).toBe(asked);
  expect(awaited('cancelled', after(...paused, status('cancelled')))).toBe(asked);
  expect(awaited('needs_human', after(...paused, { type: 'message', text: 'No' }))).toBeUndefined();
});

test('a message vouches for no command that the form does not show yet', () => {
  expect(lastShown('running', after(asked, status('needs_human')))).toBe(0);
  expect(lastShown('needs_human', after(asked, status('needs_human')))).toBe(2);
});

test('an attempt that is accepted though its tests failed says why', () => {
  const faults = { failedChecks: [], violations: [], duplicates: [], lostTests: [], evasions: [] };
  const attempt = { ...faults, accepted: true, reward: { total: 1.5 }, flaky: [{}], redAtBase: [{}, {}] };
  const [{ step }] = linesOf(after({ type: 'attempt', attempt }).events);
  expect(step.text).toBe('accepted, with 1 flaky test, 2 tests red at the base. Reward 1.5');
});

test('the activity passes over unknown events, repeated warnings, and the pause after a question', () => {
  const warning = { type: 'warning', text: 'No sandbox' };
  const question = { type: 'question', text: 'Where?' };
  const answered = [question, status('needs_human'), { type: 'message', text: 'Here' }];
  const { events } = after(warning, { type: 'novel' }, ...answered, warning, status('needs_human'));
  expect(linesOf(events).map(({ step }) => step.text)).toEqual(['No sandbox', 'Where?', 'Here', 'Paused. Why.']);
});
