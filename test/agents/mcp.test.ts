import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { opencodeEnvironment } from '../../bench/coder/opencode.ts';
import { scriptedModel } from '../../bench/coder/scripted-model.ts';
import { MAIN, setUpServer, TOKEN } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';
import { attempts, SLUGIFY_COPY } from '../support/sample.ts';
import { installedAgent } from './install.ts';

test.each(['stdio', 'HTTP'])('opencode calls all eight tools over %s', async (transport) => {
  const { api, repo, place, cli } = await setUpServer({ script: { coder: [attempts.clean, attempts.clean] } });
  const { id } = await api.run();
  if (transport === 'stdio') await api.kill('SIGKILL');
  repo.save({ 'src/handle.js': SLUGIFY_COPY, 'learnings.md': '- A slug has at most eight words.\n' });
  const steps = [
    ['vector_search', { query: 'make a slug' }, /slugify/],
    ['review_change', {}, /toHandle.*slugify/s],
    ['test_runner', { filter: 'test/slug.test.js' }, /passed/i],
    ['doc_embedder', {}, /1 entry|"entries":1/],
    ['feedback_store', { lesson: 'Make every slug with slugify.' }, /Make every slug/],
    ['recall_lessons', { query: 'Add a slug' }, /Make every slug.*eight words/s],
    ['get_run', { id }, /succeeded/],
    ['submit_request', { prompt: 'Add profileUrl' }, /queued|running/],
  ];

  const model = await scriptedModel();
  const play = model.add(steps.map(([name, args]) => [`burnish_${name}`, args]));
  const burnish =
    transport === 'stdio'
      ? { type: 'local', command: [process.execPath, MAIN, 'mcp'], environment: place.env }
      : { type: 'remote', url: `${api.url}/mcp`, headers: { Authorization: `Bearer ${TOKEN}` }, oauth: false };
  const env = opencodeEnvironment({ repo: repo.root, home: scratch(), model }, { mcp: { burnish } });
  const running = promisify(execFile)(installedAgent('opencode'), ['run', '--format', 'json', `Do ${play.tag}`], {
    cwd: repo.root,
    env,
  });
  running.child.stdin.end();

  const events = (await running).stdout.trim().split('\n').map(JSON.parse);
  const calls = events.filter(({ type }) => type === 'tool_use').map(({ part }) => [part.tool, part.state.output]);
  expect(calls).toEqual(steps.map(([name, , output]) => [`burnish_${name}`, expect.stringMatching(output)]));

  const statuses = async () => (await cli('show', '--json')).json.items.map(({ status }) => status);
  await expect.poll(statuses, { timeout: 120_000, interval: 1000 }).toEqual(['succeeded', 'succeeded']);
});
