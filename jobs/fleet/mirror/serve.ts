// The coordinator's answers to a mirror. Each path is below the URL of one job's project.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { Problem } from '../../../config/problem.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import { lookUp } from '../../../workspace/git/look-up.ts';
import { presentAmong } from '../../../workspace/git/presence.ts';
import { type Repository, usersCheckout } from '../../../workspace/git/repository.ts';
import { fetchMissing } from '../../../workspace/git/setup/origin.ts';
import type { Project } from '../../project.ts';
import { gitStateOf, originOf } from './git-state.ts';
import { answerLargeFiles } from './large-files.ts';
import { lentFile, listLentFiles } from './lent-files.ts';
import { describeSubmodule, submoduleAt } from './submodules.ts';
import { answerGit } from './upload-pack.ts';

const Question = z.object({
  commits: z.array(z.string().regex(HASH)).default([]),
  /** In full, as `refs/heads/burnish/ID`. */
  branches: z.array(z.string().regex(/^refs\/(heads|remotes)\/[^\s:^~@]+$/)).default([]),
  /** Whether these commits are about to be checked out. */
  withFiles: z.boolean().default(false),
});
export type Question = z.input<typeof Question>;

/** Those of the commits and branches that the coordinator has. */
export interface Holdings {
  commits: string[];
  branches: Record<string, string>;
}

/** `copy/…` is a trial's copy, and `submodules/ADDRESS/…` a submodule. The rest is of the checkout. */
export async function serveProject(project: Project, request: Request, path: string): Promise<Response> {
  const [, part, address = '', route = ''] = /^\/?(?:(copy|submodules\/([\w-]+))\/)?([^?]*)/.exec(path) ?? [];
  const answer = address
    ? await answerForSubmodule(project, request, { address, route })
    : await answerForRepository(project, request, { isCopy: part === 'copy', route });
  if (answer) return answer;
  throw new Problem('not-found', `A project has nothing at ${path}. Run the coordinator's version on each worker.`);
}

async function answerForRepository(project: Project, request: Request, at: { isCopy: boolean; route: string }) {
  const repository = at.isCopy ? project.repository : usersCheckout(project.repository);
  const origin = await originOf(repository);
  switch (at.route) {
    case 'state': {
      const { digest, state } = await gitStateOf(repository);
      return Response.json({ digest, state });
    }
    case 'holdings':
      return Response.json(await holdingsOf(repository, await questionIn(request)));
    case 'files':
      return Response.json(await listLentFiles(project));
    case 'file': {
      const lent = await lentFile(project, new URL(request.url).searchParams.get('path') ?? '');
      return new Response('text' in lent ? lent.text : (Readable.toWeb(createReadStream(lent.file)) as ReadableStream));
    }
    default:
      return (await answerLargeFiles(origin, request, at.route)) ?? answerGit(origin, request, at.route);
  }
}

async function answerForSubmodule(project: Project, request: Request, at: { address: string; route: string }) {
  const origin = await submoduleAt(project, at.address);
  if (at.route === 'state') return Response.json(origin ? await describeSubmodule(origin) : null);
  return origin && ((await answerLargeFiles(origin, request, at.route)) ?? answerGit(origin, request, at.route));
}

async function questionIn(request: Request) {
  const { data } = Question.safeParse(await request.json().catch(() => undefined));
  if (!data) throw new Problem('invalid', 'Give `commits` as full hashes, and `branches` by their full names.');
  return data;
}

async function holdingsOf(repository: Repository, question: z.output<typeof Question>): Promise<Holdings> {
  const { git, archive } = repository;
  let present = await presentAmong(git, question.commits);
  if (archive && question.commits.some((commit) => !present.has(commit))) {
    await archive.provide(question.commits);
    present = await presentAmong(git, question.commits);
  }
  // Or git would download a partial clone's files one at a time.
  if (question.withFiles) for (const commit of present) await fetchMissing(await originOf(repository), commit);

  const tips = await lookUp(git, question.branches);
  const branches = question.branches.map((name, i) => [name, tips[i] ?? ''] as const);
  return { commits: [...present], branches: Object.fromEntries(branches.filter(([, tip]) => HASH.test(tip))) };
}
