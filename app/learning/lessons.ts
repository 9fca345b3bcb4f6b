import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { closedObject } from '../../config/validation.ts';
import type { Project } from '../../jobs/project.ts';
import { surplusOver } from '../../memory/lessons/curation.ts';
import { withEvidence } from '../../memory/lessons/evidence.ts';
import { type Guard, GuardRule } from '../../shapes/learning/guard.ts';
import { Lesson, LessonHistory, LessonStatus, LessonText } from '../../shapes/learning/lesson.ts';
import { listFiles } from '../../workspace/git/trees.ts';
import type { Scope } from '../context.ts';
import { defineOperation } from '../operation.ts';
import { ById, pageOf, pageQuery, RepoName } from '../schemas.ts';

export const listLessons = defineOperation({
  name: 'listLessons',
  input: pageQuery({ status: LessonStatus.optional() }),
  output: pageOf(Lesson),
  async run(query, { store, listing }) {
    const page = await store.lessons.list(await listing(query));
    return { ...page, items: page.items.map(withEvidence) };
  },
});

export const getLesson = defineOperation({
  name: 'getLesson',
  input: ById.extend({ runs: z.coerce.number().int().min(0).optional().describe('The most runs to list') }),
  output: LessonHistory,
  run: async ({ id, runs }, scope) => ({
    ...(await findLesson(scope, id)),
    replaces: await scope.store.lessons.predecessorsOf(id),
    runs: await scope.store.lessons.usesOf(id, runs),
  }),
});

const Paths = z
  .array(z.string().trim().min(1, 'is blank. Give a glob, such as src/**.').max(200))
  .max(20)
  .describe('Globs of the files that it is for; by default it is for all');

export const addLesson = defineOperation({
  name: 'addLesson',
  input: closedObject({ text: LessonText, paths: Paths.optional(), guard: GuardRule.optional(), repo: RepoName }),
  output: Lesson,
  async run({ text, paths = [], guard: rule, repo }, scope) {
    const project = await scope.project(repo);
    const guard = rule && (await enforced(project, rule, paths));
    const lesson = { ...roomIn(project), text: project.scrub(text), paths, guard, createdBy: scope.maker() };
    for (const glob of await unmatched(project, paths)) scope.onWarning?.(`No committed file matches ${glob} yet.`);
    return findLesson(scope, await scope.store.lessons.add(lesson, 'person'));
  },
});

/** An agent's lesson is on trial, as a run's is. */
export const addAgentLesson = defineOperation({
  name: 'addAgentLesson',
  input: closedObject({ text: LessonText, repo: RepoName }),
  output: Lesson,
  async run({ text, repo }, scope) {
    const project = await scope.project(repo);
    const lesson = { ...roomIn(project), text: project.scrub(text), createdBy: scope.maker() };
    return findLesson(scope, await scope.store.lessons.add(lesson, 'agent'));
  },
});

/** Gives the lesson that now says `text`, which is another unless only the form of the words has changed. */
export const editLesson = defineOperation({
  name: 'editLesson',
  input: closedObject({ ...ById.shape, text: LessonText }),
  output: Lesson,
  async run({ id, text }, scope) {
    const project = await projectOfLesson(scope, id);
    const wording = { ...roomIn(project), text: project.scrub(text), createdBy: scope.maker() };
    return findLesson(scope, await scope.store.lessons.reword(id, wording));
  },
});

export const pinLesson = changing('pinLesson', async (id, scope) => {
  const { status } = await findLesson(scope, id);
  if (status === 'proposed') throw new Problem('conflict', `Lesson ${id} is only proposed. Accept it first.`);
  if (status === 'retired') throw retired(id);
  await scope.store.lessons.setPinned(id, true);
});

export const unpinLesson = changing('unpinLesson', async (id, scope) => {
  await findLesson(scope, id);
  await scope.store.lessons.setPinned(id, false);
});

export const acceptLesson = changing('acceptLesson', async (id, { store, repositoryIds }) => {
  await store.lessons.accept(id, (await store.lessons.get(id, await repositoryIds())).repositoryId);
});

export const retireLesson = changing('retireLesson', async (id, { store, repositoryIds }) => {
  const { repositoryId } = await store.lessons.get(id, await repositoryIds());
  await store.lessons.retire({ repositoryId, ids: [id], because: 'person' });
});

export const restoreLesson = changing('restoreLesson', async (id, scope) =>
  scope.store.lessons.restore(id, roomIn(await projectOfLesson(scope, id))),
);

export const enforceGuard = changing('enforceGuard', async (id, scope) => {
  const { guard, paths } = await findGuarded(scope, id);
  await scope.store.lessons.amend(id, { guard: await enforced(await projectOfLesson(scope, id), guard, paths) });
});

export const makeGuardAdvice = changing('makeGuardAdvice', async (id, scope) => {
  const { guard } = await findGuarded(scope, id);
  if (!guard.enforced) return;
  await scope.store.lessons.amend(id, { guard: { ...guard, enforced: false, why: 'A person made it advice.' } });
});

export const exportGuards = defineOperation({
  name: 'exportGuards',
  input: closedObject({ repo: RepoName }),
  output: z.string(),
  async run({ repo }, { store, repository }) {
    const lessons = await store.lessons.active((await repository(repo)).id);
    // Oldest first, so that a new guard only adds to the end of a committed file.
    return (await import('../../memory/guards/export.ts')).exportGuards(lessons.toReversed());
  },
});

/** The rule as a guard on a person's word, replayed on the target as it is now. */
async function enforced(project: Project, guard: GuardRule, paths: string[]): Promise<Guard> {
  const [{ guardByPerson }, { startingPoint }] = await Promise.all([
    import('../../memory/guards/admission.ts'),
    import('../../features/requests/preconditions.ts'),
  ]);
  const { base } = await startingPoint(project);
  return guardByPerson({ ...project, git: project.repository.git }, { guard, paths }, base);
}

/** A mistyped glob would keep the lesson from every run, and nobody would notice. */
async function unmatched({ repository }: Project, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const { globMatcher } = await import('../../workspace/globs.ts');
  const files = (await listFiles(repository.git, 'HEAD')).map(({ path }) => path);
  return globs.filter((glob) => !files.some(globMatcher(glob)));
}

async function findGuarded(scope: Scope, id: string): Promise<Lesson & { guard: Guard }> {
  const { guard, ...lesson } = await findLesson(scope, id);
  if (lesson.status === 'retired') throw retired(id);
  if (guard) return { ...lesson, guard };
  const remedy = 'To give it one, add its text again, with `burnish lessons add TEXT --pattern P --language L`.';
  throw new Problem('conflict', `Lesson ${id} has no guard. ${remedy}`);
}

function retired(id: string): Problem {
  return new Problem('conflict', `Lesson ${id} is retired. Restore it, or add its text as your own.`);
}

/** An operation that changes one lesson, and gives it as it then is. */
function changing(name: string, change: (id: string, scope: Scope) => Promise<void>) {
  return defineOperation({
    name,
    input: ById,
    output: Lesson,
    async run({ id }, scope) {
      await change(id, scope);
      return findLesson(scope, id);
    },
  });
}

/** Refuses a lesson that is out of reach. */
async function findLesson({ store, repositoryIds }: Scope, id: string): Promise<Lesson> {
  return withEvidence((await store.lessons.get(id, await repositoryIds())).lesson);
}

async function projectOfLesson(scope: Scope, id: string): Promise<Project> {
  return scope.project((await findLesson(scope, id)).repo);
}

/** Where a lesson goes, and which ones make room for it. */
function roomIn({ repository, settings }: Project) {
  return { repositoryId: repository.id, surplus: surplusOver(settings.lessons.budget) };
}
