import { expect, it } from 'vitest';
import { submitReview } from './submit-review.ts';

const finding = [{}];
const tool = submitReview({
  dismiss: new Map([['D1', finding]]),
  confirm: new Map([['S1', finding]]),
  unlisted: [],
  violations: new Map(),
  lessonIds: [],
});
const rulings = (ids) => ids.map((id) => ({ id, reason: 'Because.' }));

function reject({ dismiss = [], confirm = [] }) {
  const verdict = { approved: false, dismiss: rulings(dismiss), confirm: rulings(confirm) };
  return tool.call({ id: 'call', name: 'submit_review', arguments: JSON.stringify(verdict) });
}

it.each([{}, { dismiss: ['S1'] }, { dismiss: ['D1'], confirm: ['S1'] }])(
  'a rejection with %j needs no comment, since a duplicate stands',
  async (verdict) => {
    expect(await reject(verdict)).toMatchObject({ ends: true });
  },
);

it.each([{ dismiss: ['D1'] }, { dismiss: ['D1'], confirm: ['D1'] }])(
  'a rejection with %j needs a comment, since nothing stands',
  async (verdict) => {
    await expect(reject(verdict)).rejects.toThrow('needs a comment');
  },
);

it('an unknown id is answered with those that there are', async () => {
  await expect(reject({ dismiss: ['D2'] })).rejects.toThrow('no D2 to dismiss. The ids that you can dismiss: D1.');
});
