import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matchesTopic } from '../src/index.ts';

const matching = (pattern: string, topics: string[]) => topics.filter((topic) => matchesTopic(pattern, topic));

test('** at the end matches any number of whole segments', () => {
  const topics = ['order', 'order.paid', 'order.item.added'];
  assert.deepEqual(matching('order.**', [...topics, 'orders.paid', 'user']), topics);
  assert.deepEqual(matching('**', topics), topics);
});

test('** may stand at the start or in the middle', () => {
  assert.deepEqual(matching('**.paid', ['paid', 'a.b.paid', 'a.unpaid', 'paid.a']), ['paid', 'a.b.paid']);
  assert.deepEqual(matching('a.**.z', ['a.z', 'a.z.b.z', 'a.z.b', 'az']), ['a.z', 'a.z.b.z']);
});

test('wildcards combine', () => {
  assert.deepEqual(matching('**.b.**.d', ['b.d', 'a.b.c.c.d', 'a.c.d']), ['b.d', 'a.b.c.c.d']);
  assert.deepEqual(matching('a.*.**', ['a', 'a.b', 'a.b.c']), ['a.b', 'a.b.c']);
});

test('* still stands for exactly one segment', () => {
  assert.deepEqual(matching('a.*', ['a', 'a.b', 'a.b.c']), ['a.b']);
});
