import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { call } from './support/model.ts';
import { attempts } from './support/sample.ts';

const profilesAt = (temperature) => ({
  calm: { prompt: 'Be calm.', sampling: { temperature } },
  bold: { prompt: 'Be bold.', sampling: { temperature } },
});

test('a run keeps its arm as it was, through an edit of the profile, a restart and the end of the experiment', async () => {
  const { api, cli, serve, repo, model } = await setUpServer({
    script: { coder: [call('ask_user', { question: 'Which?' }), attempts.clean] },
    settings: { profiles: profilesAt(0.25) },
  });
  const { json: started } = await cli('experiment', 'start', 'Calm', 'bold', '--json');
  const route = `/v1/experiments/${started.id}`;
  expect((await api.post('/v1/experiments', { challenger: 'bold' })).status).toBe(409);

  const { id, experiment } = await api.run();
  expect(experiment).toMatchObject({ id: started.id, profile: started.profiles[experiment.arm].name, drawn: true });
  expect(model.requests.coder[0].text).toContain(`Be ${experiment.profile}.`);

  repo.save({ 'burnish.json': JSON.stringify({ checks: {}, sandbox: 'none', profiles: profilesAt(1) }) });
  const { evidence, warnings } = await api.get(route);
  expect(evidence.runs[experiment.arm]).toMatchObject({ counted: 0, waiting: 1 });
  expect(warnings[0]).toContain('"calm" has been edited');
  expect((await api.post(`${route}/stop`)).body.status).toBe('ended');

  await api.kill('SIGKILL');
  const restarted = await serve();
  expect(await restarted.reply(id, 'The first')).toMatchObject({ status: 'succeeded', experiment });
  expect(model.requests.coder.map(({ body }) => body.temperature)).toEqual([0.25, 0.25]);
  expect(model.requests.reviewer[0].body.temperature).toBeUndefined();
  expect((await restarted.get('/v1/experiments')).items).toMatchObject([{ id: started.id }]);
  expect((await cli('experiment', 'show')).stdout).toMatch(/success .*1\/1 \(100%\).*Not enough evidence after 1 run/s);
});
