// What there is to run a repository's code on: the fleet's workers if there is a fleet, and otherwise this machine.

import { sum } from '../../rewards/maths/mean.ts';
import type { JobKind } from '../../shapes/fleet.ts';
import { chooseIsolation, type Isolation } from '../../workspace/sandbox/availability.ts';
import type { Project } from '../project.ts';
import { hasFleet, requireWorker } from './ask.ts';
import { takes } from './protocol.ts';

/** How its commands will be confined. Throws a Problem if there is no worker for them, or no sandbox here. */
export async function isolationFor(project: Project, kind: JobKind): Promise<Isolation['kind']> {
  const { settings, env } = project;
  if (!(await hasFleet(project))) return chooseIsolation(settings, env).kind;
  await requireWorker(project, kind);
  // A worker that lacks the sandbox refuses the repository.
  return settings.sandbox === 'ask' || settings.sandbox === 'none' ? settings.sandbox : 'sandbox';
}

/** How many of a checkout's jobs the workers can hold at once, and at least one. Undefined if there is no fleet. */
export async function slotsOfFleet(project: Project, kind: JobKind): Promise<number | undefined> {
  if (!(await hasFleet(project))) return undefined;
  const workers = await project.store.workers.list([project.repository.id]);
  const able = workers.filter(({ state, repos }) => state === 'working' && repos.some((repo) => takes(repo, kind)));
  return Math.max(1, sum(able.map(({ concurrency }) => concurrency)));
}
