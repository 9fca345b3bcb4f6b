import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { setUp } from './support/burnish.ts';
import { call, finish, KEY, together, write } from './support/model.ts';
import { attempts } from './support/sample.ts';

/** An OTLP collector on loopback. One that `hangs` takes requests and never answers. */
async function collector({ hangs = false } = {}) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await buffer(request) });
    if (!hangs) response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const resources = () => received.flatMap(({ body }) => JSON.parse(body).resourceSpans);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    received,
    resource: () => valuesOf(resources()[0].resource),
    spans: () =>
      resources()
        .flatMap(({ scopeSpans }) => scopeSpans[0].spans)
        .map((span) => ({ ...span, attributes: valuesOf(span), events: span.events.map(valuesOf) })),
  };
}

test("a command's run and a server's follow-up show in the statistics, the metrics and one trace", async () => {
  const otlp = await collector();
  const followUp = together(write('src/more.js', 'export const more = 1;\n'), finish());
  const { cli, serve, repo } = await setUp({
    script: { coder: [call('made_up'), attempts.duplicate, attempts.clean, followUp] },
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_HEADERS: 'x-team=shop',
      OTEL_RESOURCE_ATTRIBUTES: 'team=shop',
    },
  });
  const { json: run } = await cli('run', 'Add profileUrl', '--json');

  const spans = otlp.spans();
  const named = (name) => spans.find((span) => span.name === name);
  const root = named('invoke_workflow burnish');
  expect(otlp.received).toMatchObject([{ path: '/v1/traces', headers: { 'x-team': 'shop' } }]);
  expect(otlp.resource()).toMatchObject({ 'service.name': 'burnish', team: 'shop' });
  expect(root.events.map((event) => event['gen_ai.evaluation.score.value'])).toEqual([0.7, 1.7]);
  expect(named('invoke_agent coder').parentSpanId).toBe(root.spanId);
  expect(named('check test').parentSpanId).toBe(root.spanId);
  expect(named('execute_tool other')).toMatchObject({
    status: { code: 2 },
    attributes: { 'error.type': 'InvalidArguments' },
  });
  expect(named('chat scripted')).toMatchObject({
    parentSpanId: named('invoke_agent coder').spanId,
    attributes: {
      'gen_ai.provider.name': 'openai',
      'gen_ai.usage.input_tokens': 1000,
      'gen_ai.usage.cache_read.input_tokens': 400,
    },
  });
  expect(otlp.received[0].body.toString()).not.toMatch(new RegExp(`profileUrl|made_up|${KEY}`));

  const api = await serve();
  const stats = await api.get('/v1/stats');
  expect(stats.totals).toMatchObject({
    successRate: 1,
    firstTryRate: 0,
    meanReward: 1.2,
    duplicateRate: 0.5,
    cacheHitRate: 0.4,
    stepsToConverge: { p50: 3 },
    timeToFirstEditMs: { count: 1 },
    usage: run.usage,
  });
  expect(stats).toMatchObject({ byModel: [{ model: 'scripted' }], byProfile: [{ profile: expect.any(String) }] });
  expect((await cli('stats', '--json')).json).toEqual(stats);
  expect((await cli('stats')).stdout).toMatch(/^duplicates +50.0% +of 2 attempts$/m);
  const { byDay } = await api.get('/v1/stats/trends');
  expect(stats.byDay).toMatchObject(byDay);
  expect(byDay[0]).not.toHaveProperty('usage');
  expect((await api.get('/v1/stats?modle=x')).detail).toContain('Did you mean "model"?');
  expect((await api.get('/v1/stats?since=yesterday')).detail).toContain('must be a date');

  await api.reply(run.id, 'Add more');
  await api.post(`/v1/requests/${run.id}/verdict`, { accepted: false });
  expect((await api.get('/v1/stats')).totals).toMatchObject({
    acceptedWithoutEditsRate: 0,
    denominators: { judgedAttempts: 3 },
  });

  const metrics = await api.send('GET', '/metrics');
  expect(metrics.type).toContain('text/plain; version=0.0.4');
  expect(metrics.body.replaceAll(repo.root, 'R').split('\n')).toEqual(
    expect.arrayContaining([
      'burnish_runs{repo="R",status="succeeded"} 1',
      'burnish_run_duration_seconds_count{repo="R"} 2',
      'burnish_attempts_total{repo="R",accepted="true"} 2',
      'burnish_tool_calls_total{repo="R",tool="other",error_class="InvalidArguments"} 1',
      'burnish_model_calls_total{repo="R",model="scripted",agent="coder",error_class="none"} 4',
    ]),
  );
  expect((await api.send('GET', '/metrics', { headers: { authorization: '' } })).status).toBe(401);

  await api.kill('SIGTERM');
  const all = otlp.spans();
  expect(new Set(all.map((span) => span.traceId)).size).toBe(1);
  expect(all.filter((span) => !span.parentSpanId)).toEqual([root]);
  expect(all.at(-1)).toMatchObject({ name: root.name, parentSpanId: root.spanId, events: [{ 'burnish.attempt': 3 }] });
  expect(all.filter((span) => span.name === 'execute_tool finish')).toHaveLength(3);
});

test('a collector that never answers costs a run only its trace', async () => {
  const otlp = await collector({ hangs: true });
  const { cli } = await setUp({
    script: { coder: [attempts.clean] },
    env: {
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${otlp.url}/own`,
      OTEL_EXPORTER_OTLP_TIMEOUT: '500',
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
    },
  });
  expect(await cli('run', 'Add profileUrl')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('was not sent'),
  });
  expect(otlp.received).toMatchObject([{ path: '/own', headers: { 'content-type': 'application/x-protobuf' } }]);
  expect(otlp.received[0].body.toString()).toContain('src/profile.js');
});
