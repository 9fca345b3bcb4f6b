// Draws lessons from what a person said or did. A run does this for its messages, and the night for all that is left.
import type { Session } from '../agents/loop/session.ts';
import { askForLessons } from '../agents/memory.ts';
import { accountOfCorrection, type Correction } from '../agents/memory-accounts.ts';
import type { Recorded } from '../agents/tools/record-lessons.ts';
import { chooseCode, codeOfProof, codeWrittenIn, type Written } from '../memory/lessons/cited-code.ts';
import { scoreByWords } from '../memory/recall/shared-words.ts';
import type { RunEvent } from '../shapes/event.ts';
import type { StoredLesson } from '../shapes/learning/lesson.ts';
import type { Signal } from '../shapes/learning/signal.ts';
import type { ActiveLesson, LessonEdits } from '../store/tables/lessons/lessons.ts';
import type { Range } from '../workspace/git/diff.ts';
import { findCommit } from '../workspace/git/refs.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import { clip } from '../workspace/shell/clip.ts';
import { targetOf, type Workspace } from './workspace.ts';

const LONGEST_WORDS = 2000;

export interface Background {
  /** Left out when it is an issue's text, which anyone may have written. */
  request?: string;
  lessons: ActiveLesson[];
}

type Scene = Pick<Correction, 'proof' | 'change' | 'focus' | 'question' | 'written'>;

/** Undefined when the model gives no usable answer. Throws when it cannot be asked. */
export async function drawCorrections(
  { session, ...workspace }: Workspace & { session: Session },
  signal: Signal,
  { request, lessons }: Background,
): Promise<LessonEdits | undefined> {
  const { repository, isHidden, scrub } = workspace;
  const { kind, remarks } = signal;
  const code = { git: repository.git, isHidden, scrub };
  const { proof: range, ...scene } = await sceneOf(workspace, signal, session);
  const proof = range && { ...range, tip: await findCommit(code.git, await targetOf(workspace)) };
  const recorded = await askForLessons(
    session,
    accountOfCorrection(code, { ...scene, kind, remarks, proof, request }),
    {
      ...code,
      name: `correction/${signal.id}/${signal.stalls}`,
      lessons,
      mayReplace: (lesson) => mayReplace(lesson, signal),
    },
  );
  if (!recorded) return undefined;
  if (recorded.add.length === 0) return { add: [], retire: recorded.retire };
  const written = proof ? await codeOfProof(code, proof) : scene.written && (await codeWrittenIn(code, scene.written));
  return withCitations(recorded, [signal], { written, focus: scene.focus });
}

/** What a person typed or pinned is theirs alone. A correction yields only to a later one, which the night's may not be. */
function mayReplace({ source, pinned, citations }: StoredLesson, signal: Signal): boolean {
  if (source === 'person' || pinned) return false;
  // Git keeps whole seconds.
  const second = (at: string) => Math.floor(Date.parse(at) / 1000);
  return citations.every((citation) => citation.signal === 'run' || second(citation.at) <= second(signal.at));
}

/** Gives each lesson the remarks that it comes from, and the code that they are about. */
export function withCitations(
  { add, retire }: Recorded,
  signals: Signal[],
  { written = [], focus }: { written?: Written[]; focus?: string[] } = {},
): LessonEdits {
  const remarks = signals.flatMap(({ kind, at, runId, remarks }) =>
    remarks.map((remark) => ({ ...remark, signal: kind, at, runId: runId ?? undefined })),
  );
  const worded = remarks.map(({ words }) => ({ text: words, background: '' }));
  const sourcesOf = ({ text, cites }: Recorded['add'][number]) => {
    const named = remarks.filter((_, i) => cites.includes(i + 1));
    if (named.length > 0) return named;
    const scores = scoreByWords(worded, text, 0);
    return remarks.filter((_, i) => (scores[i] ?? 0) >= Math.max(...scores) / 2);
  };
  return {
    retire,
    add: add.map((lesson) => {
      const { text, replaces, paths, guard } = lesson;
      const citations = sourcesOf(lesson).map(({ place, excerpt: _, words, ...source }) => ({
        ...source,
        words: clip(words, LONGEST_WORDS),
        code: chooseCode(written, { text, paths, place, focus }),
      }));
      return { text, replaces, paths, guard, citations };
    }),
  };
}

async function sceneOf(
  { repository }: Workspace,
  { kind, remarks, change, messageId }: Signal,
  { record }: Session,
): Promise<Scene> {
  if (!change) {
    const events = await record.events([
      'node',
      'attempt',
      'chosen',
      'refreshed',
      'footing',
      'question',
      'approval',
      'message',
    ]);
    const position = (await record.messages()).findIndex(({ id }) => id === messageId);
    const scene = sceneOfMessage(events, position);
    const { before, after } = scene.proof ?? {};
    await repository.archive?.provide([before?.to, after].flatMap((commit) => commit ?? []));
    return { ...scene, focus: remarks.flatMap(({ place }) => place?.file ?? []) };
  }
  await repository.archive?.provide([change.from, change.to]);
  const edit = kind === 'edit' && remarks[0]?.commit;
  const parent = edit && (await findCommit(repository.git, `${edit}^`));
  if (!edit || !parent) return { proof: { before: change } };
  const focus = (await changedFiles(repository.git, change.from, change.to)).map(({ path }) => path);
  // A squash starts where the change does, and holds both the change and the edit.
  const to = parent === change.from ? change.to : parent;
  return { proof: { before: { from: change.from, to }, after: edit }, change, focus };
}

/** The code that the sender of a run's message had seen, and the first that was accepted once the Coder had read it. */
function sceneOfMessage(all: RunEvent[], position: number): Scene {
  const chosen = all.findLast((event) => event.type === 'chosen')?.candidate;
  const events = all.filter((event) => {
    if (event.type === 'attempt') return event.attempt.candidate === (chosen ?? event.attempt.candidate);
    return event.type !== 'node' || (event.candidate ?? chosen) === chosen;
  });
  const sent = events.flatMap((event, i) => (event.type === 'message' ? i : []))[position] ?? events.length;
  const question = questionIn(events[sent - 1]);

  let before: Range | undefined;
  let submitted = -1;
  for (const [i, event] of events.entries()) {
    // What others have brought to the branch meanwhile is no part of the correction.
    if (event.type === 'refreshed') before = { from: event.base, to: event.commit };
    if (event.type === 'footing') before = { from: event.base, to: event.start };
    if (event.type === 'node' && event.node === 'verify') submitted = i;
    if (event.type !== 'attempt') continue;
    const { parent, commit, accepted } = event.attempt;
    if (submitted < sent) before = { from: before?.from ?? parent, to: commit };
    else if (accepted && before) return { question, proof: { before, after: commit } };
    else if (accepted) return { question, written: { from: parent, to: commit } };
  }
  return { question, proof: before && { before } };
}

function questionIn(event: RunEvent | undefined): string | undefined {
  if (event?.type === 'approval') return `May I run this? ${event.command}`;
  return event?.type === 'question' ? event.text : undefined;
}
