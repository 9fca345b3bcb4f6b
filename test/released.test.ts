import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { RunEvent } from '../shapes/event.ts';
import { Lesson } from '../shapes/learning/lesson.ts';
import { Run } from '../shapes/run.ts';
import { Span } from '../shapes/span.ts';
import { setUp, totals } from './support/burnish.ts';
import { finish, held, together, write } from './support/model.ts';
import { attempts, PROFILE } from './support/sample.ts';

const FORMATS = new URL('fixtures/released/', import.meta.url);

test.each(readdirSync(FORMATS))(
  "data of format %s opens whole, in today's shapes, and its runs go on",
  async (format) => {
    const fixture = (name) => readFileSync(new URL(`${format}/${name}`, FORMATS), 'utf8');
    const resumed = held(attempts.clean);
    const resolving = together(write('src/profile.js', `${PROFILE}// Both\n`), finish());
    const { serve, home, repo, model } = await setUp({
      script: { coder: [resumed.reply, attempts.clean, attempts.clean, resolving] },
    });
    execFileSync('git', ['fast-import', '--force', '--quiet'], {
      cwd: repo.root,
      input: fixture('repository.fast-export'),
    });
    const db = new Sqlite(path.join(home, 'burnish.db')).unsafeMode().exec(fixture('burnish.sql'));
    db.prepare('UPDATE repositories SET path = ?').run(repo.root);
    db.close();
    const before = JSON.parse(fixture('served.json').replaceAll('"/repo"', JSON.stringify(repo.root)));
    const [queued, running, paused, succeeded] = before.requests;

    // The data has missed every night since it was frozen, and a server would catch up.
    const api = await serve('--concurrency', '1', '--no-nightly');
    await resumed.reached;
    const { items: runs } = await api.get('/v1/requests');
    const { items: lessons } = await api.get('/v1/lessons');
    expect(runs).toMatchObject([queued, { id: running.id, status: 'running' }, paused, succeeded]);
    expect(lessons).toMatchObject(before.lessons);
    for (const old of [...runs, ...lessons]) expect(old.createdBy).toBeNull();
    expect((await api.get('/v1/rewards')).items).toMatchObject(before.rewards);
    expect((await api.get('/v1/jobs/nightly')).items).toMatchObject(before.nights ?? []);
    expect((await api.get('/v1/datasets/pairs?excluded=true')).items).toMatchObject(before.pairs ?? []);
    expect((await api.get('/v1/stats')).totals).toMatchObject({ runs: 4, successRate: 0.5, durationMs: { count: 2 } });

    const { spans } = await api.get(`/v1/requests/${succeeded.id}/trace`);
    const events = await api.events(succeeded.id);
    for (const [shape, records] of [
      [Run, runs],
      [Lesson, lessons],
      [Span, spans],
      [RunEvent, events],
    ]) {
      expect(records).not.toEqual([]);
      expect(records.map((record) => shape.safeParse(record).error?.message).filter(Boolean)).toEqual([]);
    }
    const repeat = { body: { prompt: queued.prompt }, headers: { 'Idempotency-Key': 'released' } };
    expect((await api.send('POST', '/v1/requests', repeat)).body.id).toBe(queued.id);

    resumed.open();
    expect([totals(await api.settled(running.id)), totals(await api.settled(queued.id))]).toEqual([[1.7], [1.7]]);
    const answered = await api.reply(paused.id, 'Under /people.');
    expect(totals(answered)).toEqual([1.7]);
    expect(repo.git('show', `${answered.branch}:NOTES.md`)).toBe('Begun before the question.');
    expect(model.requests.coder.at(-1).text).toMatch(/Asked\..*Under \/people\./s);

    const main = repo.commit({ 'src/profile.js': '// From main\n' });
    const merged = await api.reply(succeeded.id, 'Resolve the conflict');
    expect(repo.git('rev-parse', `${merged.branch}^@`)).toBe(`${succeeded.commit}\n${main}`);
  },
);
