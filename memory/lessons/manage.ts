// What people and their agents do with lessons: on the command line, over HTTP and over MCP.

import { Problem } from '../../config/problem.ts';
import type { Scrub } from '../../config/secrets/scrub.ts';
import type { Settings } from '../../config/settings.ts';
import type { Page, PageQuery } from '../../store/page.ts';
import type { Lesson, LessonHistory, LessonStatus } from '../../store/shapes/lesson.ts';
import type { Store } from '../../store/store.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { surplusOver } from './curation.ts';
import { withEvidence } from './evidence.ts';

/** A lesson, and the repositories in which to look for it. */
export interface LessonName {
  id: string;
  repositoryIds: number[];
}

export const LESSON_ACTIONS = ['pin', 'unpin', 'retire'] as const;
export type LessonAction = (typeof LESSON_ACTIONS)[number];

export async function listLessons(store: Store, query: PageQuery & { status?: LessonStatus }): Promise<Page<Lesson>> {
  const page = await store.lessons.list(query);
  return { ...page, items: page.items.map(withEvidence) };
}

export async function lessonHistory(store: Store, name: LessonName): Promise<LessonHistory> {
  return { ...(await findLesson(store, name)), runs: await store.lessons.usesOf(name.id) };
}

export async function addLesson(
  { store, repository, settings, scrub }: { store: Store; repository: Repository; settings: Settings; scrub: Scrub },
  text: string,
  source: 'person' | 'agent' = 'person',
): Promise<Lesson> {
  const surplus = surplusOver(settings.lessons.budget);
  const id = await store.lessons.add({ repositoryId: repository.id, text: scrub(text), surplus }, source);
  return findLesson(store, { id, repositoryIds: [repository.id] });
}

export async function changeLesson(store: Store, name: LessonName, action: LessonAction): Promise<Lesson> {
  const { lesson, repositoryId } = await store.lessons.get(name.id, name.repositoryIds);
  if (action === 'pin' && lesson.status === 'retired') {
    throw new Problem('conflict', `Lesson ${lesson.id} is retired. To bring it back, add its text as your own.`);
  }
  if (action === 'retire') await store.lessons.retire({ repositoryId, ids: [lesson.id], because: 'person' });
  else await store.lessons.setPinned(lesson.id, action === 'pin');
  return findLesson(store, name);
}

async function findLesson(store: Store, { id, repositoryIds }: LessonName): Promise<Lesson> {
  return withEvidence((await store.lessons.get(id, repositoryIds)).lesson);
}
