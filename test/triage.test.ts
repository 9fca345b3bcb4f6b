import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { call, together } from './support/model.ts';

test("real runs' failures become a ticket, and that an eval case and a request", async () => {
  const misses = together(call('read_range', { path: 'a.txt' }), call('read_range', { path: 'b.txt' }));
  const stuck = [misses, call('ask_user', { question: 'Where is it?' })];
  const { api, cli } = await setUpServer({
    script: { coder: [...stuck, ...stuck, ...stuck, ...stuck] },
    settings: { checks: {}, triage: { diagnose: false } },
  });
  const runs = [await api.run(), await api.run(), await api.run()];

  const { tickets } = (await cli('triage', '--json')).json;
  expect(tickets).toMatchObject([{ tool: 'read_range', model: 'scripted', count: 6, runs: 3 }]);
  const [{ id, spans }] = tickets;
  const route = `/v1/tickets/${id}`;
  expect((await api.post('/v1/triage')).body.tickets).toEqual(tickets);
  expect((await api.get(`/v1/requests/${spans[0].runId}/trace`)).spans).toContainEqual(
    expect.objectContaining({ id: spans[0].id, errorClass: tickets[0].errorClass }),
  );
  expect(await api.get('/v1/alerts')).toEqual({ items: [], nextCursor: null });

  expect((await api.post(`${route}/eval`, { run: 'other' })).status).toBe(400);
  const task = (await cli('triage', 'eval', id.toUpperCase(), '--json')).json;
  expect(task).toMatchObject({ runId: runs[2].id });

  await api.post(`${route}/dismiss`);
  expect((await api.get('/v1/tickets?status=open')).items).toEqual([]);
  expect((await api.post(`${route}/request`)).status).toBe(409);
  await api.post(`${route}/reopen`);
  const request = (await api.post(`${route}/request`, { note: 'See AGENTS.md' })).body;
  expect(request.prompt).toMatch(/read_range \(scripted\).*\{"path":"a\.txt"\}.*See AGENTS\.md/s);
  expect((await api.post(`${route}/request`)).body.id).toBe(request.id);
  expect((await cli('triage', 'show', id)).stdout).toMatch(new RegExp(`${task.id} in main\nrequest +${request.id}`));
  expect((await api.send('GET', '/v1/tickets/none')).status).toBe(404);
});
