// The Memory agent. It reads what a run went through, or what people said of one, and writes lessons and guards.
import { hash } from 'node:crypto';
import { requireModel } from '../config/models.ts';
import { Problem } from '../config/problem.ts';
import { scrubJson } from '../config/secrets/scrub.ts';
import { type Proof, tryGuard } from '../memory/guards/admission.ts';
import { relevantLessons } from '../memory/recall/lessons.ts';
import { ProviderFailure } from '../models/failure.ts';
import { charactersIn } from '../models/model.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { Git } from '../workspace/git/git.ts';
import type { IsHidden } from '../workspace/paths.ts';
import { openAgent } from './loop/agent.ts';
import { takeTurn } from './loop/loop.ts';
import { answeringFor, type Session } from './loop/session.ts';
import { bullets, joinParagraphs, renderPrompt, section } from './prompt.ts';
import { type Recorded, recordLessons } from './tools/record-lessons.ts';

/** What the Memory agent is to learn from. agents/memory-accounts.ts writes each kind. */
export interface Account {
  /** Names its part of the prompt. */
  kind: 'run' | 'correction' | 'reviews';
  /** `room` is how many characters a long part of it may take. */
  write(room: number): string | Promise<string>;
  /** How many comments it numbers. */
  comments?: number;
  /** The code on which a guard is tried. Without it, none is asked for. */
  proof?: Proof;
}

export interface Sitting {
  /** Names the conversation. */
  name: string;
  git: Git;
  isHidden: IsHidden;
  /** The stored lessons, newest first. */
  lessons: ActiveLesson[];
  mayReplace(lesson: ActiveLesson): boolean;
}

export const NO_ANSWER = 'The Memory model did not call record_lessons as it should.';
const MOST_STEPS = 4;
const MOST_EDITS = { run: 3, correction: 8, reviews: 8 };
/** A person's words may repeat or contradict a lesson with which they share no word, so they are shown beside more. */
const LESSONS_SHOWN = { run: 20, correction: 60, reviews: 100 };

/** Undefined when the model gives no usable answer. Throws when it cannot be asked. */
export async function askForLessons(
  session: Session,
  account: Account,
  sitting: Sitting,
): Promise<Recorded | undefined> {
  const { kind, proof, comments = 0 } = account;
  const { git, isHidden, mayReplace } = sitting;
  const { scrub } = session;
  const model = requireModel(session.models.memory);
  const room = Math.min(12_000, charactersIn(answeringFor(model, session), 0.15));
  const story = await account.write(room);
  const shown = lessonsToShow(sitting.lessons, story, { most: LESSONS_SHOWN[kind], room });
  const listing = bullets(shown.map((lesson) => describeLesson(lesson, mayReplace(lesson))));
  const content = joinParagraphs(section('Stored lessons', listing), story);

  const most = MOST_EDITS[kind];
  const { tool, recordedIn } = recordLessons({
    most,
    stored: new Map(shown.map((lesson) => [lesson.id, mayReplace(lesson)])),
    cites: comments > 1,
    tryGuard: proof && ((guard, paths) => tryGuard({ git, isHidden, scrub }, { guard, paths }, proof)),
  });
  const agent = await openAgent(session, {
    role: 'memory',
    model,
    // After a crash, what has been paid for is taken up. Once the lessons or the code have changed, it is asked anew.
    name: kind === 'run' ? sitting.name : `${sitting.name}/${hash('sha1', content).slice(0, 8)}`,
    tools: [tool],
    prompt: joinParagraphs(
      renderPrompt('memory', { task: renderPrompt(`memory-${kind}`), most }),
      proof && renderPrompt('memory-guards'),
    ),
  });
  await agent.tell('account', content);

  // Whatever keeps the model from mending a guard, the lessons that it has written stand.
  const failure = await takeTurn(agent, { lastTool: tool.definition.name, maxSteps: MOST_STEPS }).then(
    (end) => end.kind === 'stopped' && new Problem('too-many', spentBudget(end.stop.cause)),
    (error: unknown) => (error instanceof ProviderFailure ? error : Promise.reject(error)),
  );
  const recorded = await recordedIn(agent.conversation.messages);
  if (!recorded && failure) throw failure;
  return recorded && (JSON.parse(scrubJson(JSON.stringify(recorded), scrub)) as Recorded);
}

function spentBudget(cause: string): string {
  return cause === 'daily-cap'
    ? 'The daily cap is spent. Raise limits.dailyCostUsd, or wait until midnight UTC.'
    : `The budget is spent (limits.${cause === 'cost' ? 'costUsd' : cause}).`;
}

/** The related lessons, then the newest: a lesson can be outdated by something with which it shares no word. */
function lessonsToShow(lessons: ActiveLesson[], topic: string, { most, room }: { most: number; room: number }) {
  let left = room;
  return [...new Set([...relevantLessons(lessons, topic), ...lessons])].slice(0, most).filter(({ text }) => {
    left -= text.length;
    return left >= 0;
  });
}

function describeLesson({ id, text, status, paths, guard }: ActiveLesson, mayBeReplaced: boolean): string {
  const notes = [
    status === 'retired' ? 'declined' : !mayBeReplaced && 'kept by a person',
    paths.length > 0 && `paths: ${paths.join(', ')}`,
    guard?.enforced && `guard: ${JSON.stringify({ language: guard.language, rule: guard.rule })}`,
  ].filter(Boolean);
  return `[${id}] ${text}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}
