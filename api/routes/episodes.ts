import { endEpisode, openEpisode, stepEpisode } from '../../app/episodes/episodes.ts';
import { route } from '../route.ts';

export const episodeRoutes = [
  route('POST /v1/episodes', openEpisode, {
    scope: 'submit',
    summary: "Open a task for a trainer to solve with the Coder's tools",
    body: 'The task',
    status: 201,
    returns: "The Coder's first messages, and its tools",
    problems: ['not-found', 'too-many', 'unavailable'],
  }),
  route('POST /v1/episodes/{id}/step', stepEpisode, {
    scope: 'submit',
    summary: "Run one reply's tool calls. An accepted `finish` or a limit ends the episode, with its reward",
    body: 'The calls',
    returns: 'Their results. A bad call has one too',
    problems: ['conflict', 'too-large', 'unavailable'],
  }),
  route('DELETE /v1/episodes/{id}', endEpisode, {
    scope: 'submit',
    summary: 'End an episode, and free what it holds',
    returns: 'It has ended',
  }),
];
