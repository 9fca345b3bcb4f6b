import { createRoute } from '@hono/zod-openapi';
import { deliverRun, listDeliveries } from '../../app/deliveries/deliveries.ts';
import { receiveGitHubEvent } from '../../app/deliveries/github.ts';
import { limitBody } from '../guards.ts';
import { problemResponses } from '../problems.ts';
import { json, type Route, route } from '../route.ts';

const webhook = createRoute({
  operationId: receiveGitHubEvent.name,
  summary: 'Take an event from GitHub, signed in X-Hub-Signature-256',
  method: 'post',
  path: '/webhooks/github',
  security: [],
  middleware: [limitBody],
  responses: {
    200: json(receiveGitHubEvent.output, 'There is nothing to do'),
    202: json(receiveGitHubEvent.output, 'It is stored, and will be carried out'),
    ...problemResponses('invalid', 'not-found', 'too-large', 'unavailable'),
  },
});

export const deliveryRoutes: Route[] = [
  route('GET /v1/deliveries', listDeliveries, {
    scope: 'read',
    summary: 'List pushes, pull requests, comments, callbacks and webhook events, newest first',
    returns: 'One page',
  }),
  route('POST /v1/requests/{id}/deliver', deliverRun, {
    summary: "Publish a run's commit as the settings now say, and try its unsent deliveries again",
    status: 202,
    returns: 'The run',
    problems: ['conflict', 'unavailable'],
  }),
  (app, context) =>
    app.openapi(webhook, async (c) => {
      const body = Buffer.from(await c.req.arrayBuffer()).toString();
      const [event = '', signature] = [c.req.header('X-GitHub-Event'), c.req.header('X-Hub-Signature-256')];
      const receipt = await receiveGitHubEvent.run({ event, body, signature }, context);
      return receipt.status === 'accepted' ? c.json(receipt, 202) : c.json(receipt, 200);
    }),
];
