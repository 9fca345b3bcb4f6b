// What an agent is told when it first touches a file. The conversation is the only record of what it has been told, so
// a crash repeats nothing and loses nothing.
import path from 'node:path';
import type { RunEvent } from '../shapes/event.ts';
import type { Message } from '../shapes/message.ts';
import { entryAt } from '../workspace/paths.ts';
import type { Conversation } from './loop/conversation.ts';
import { exchangesIn, toSteps } from './loop/history.ts';
import type { Session } from './loop/session.ts';
import { filesInPatch, textArguments } from './loop/tool.ts';
import type { ProjectFiles } from './tools/project-files.ts';

export interface FileNote {
  /** The same in every process and round. */
  id: string;
  /** Without it, the note is due at once. */
  isAbout?(file: string): boolean;
}

/** Runs before each of an agent's replies. `touched` is asked only while something is left to tell. */
export type FirstTouch = (conversation: Conversation, touched: () => Promise<string[]>) => Promise<void>;

export interface Touchable {
  files: ProjectFiles;
  worktree: { root: string };
  /** The files that differ from the commit that the work builds on. */
  changed(): Promise<string[]>;
}

/** One message may take this much, and at most half of all the room. */
const LONGEST_MESSAGE = 10_000;
const MOST_WORDS = 200;

/** What to tell of some notes, and the event that shows it to the user. */
export interface Telling {
  text: string;
  event: RunEvent;
}

/** Tells of each of `notes` once. They stay through every compaction, so all of them together get only `room` characters. */
export function onFirstTouch<Note extends FileNote>(
  { scrub, log }: Session,
  options: { notes: Note[]; room: number; compose(due: Note[], room: number): Promise<Telling | undefined> },
): FirstTouch {
  const { notes, room, compose } = options;
  const own = new Set(notes.map(({ id }) => id));
  return async (conversation, touched) => {
    const notesIn = (message: Message) => (message.role === 'user' && message.notes) || [];
    const earlier = conversation.messages.filter((message) => notesIn(message).some((id) => own.has(id)));
    const told = new Set(earlier.flatMap(notesIn));
    const untold = notes.filter(({ id }) => !told.has(id));
    const files = untold.some(({ isAbout }) => isAbout) ? await touched() : [];
    const due = untold.filter(({ isAbout }) => !isAbout || files.some((file) => isAbout(file)));
    if (due.length === 0) return;

    const left = earlier.reduce((rest, { content }) => rest - content.length, room);
    const telling = await compose(due, Math.min(left, room / 2, LONGEST_MESSAGE));
    if (!telling) return;
    const content = scrub(telling.text).toWellFormed();
    await conversation.append({ role: 'user', content, notes: due.map(({ id }) => id) });
    await log.event(telling.event);
  };
}

/** Several as one, which looks for the touched files only once. */
export function inTurn(...tellers: FirstTouch[]): FirstTouch {
  return async (conversation, touched) => {
    let files: Promise<string[]> | undefined;
    const once = () => {
      files ??= touched();
      return files;
    };
    for (const tell of tellers) await tell(conversation, once);
  };
}

/** The files that the latest reply read or edited, with a tool or with a command. */
export async function touchedByLastStep({ messages }: Conversation, place: Touchable): Promise<string[]> {
  const [step] = toSteps(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant')));
  const touched: string[] = [];
  let hasRun = false;
  for (const { call, result } of step ? exchangesIn(step) : []) {
    if (result.errorClass === 'InvalidArguments') continue;
    const { path: file, diff = '', command } = textArguments(call);
    touched.push(...(await resolved(file ? [file] : filesInPatch(diff), place)));
    if (command) touched.push(...(await filesNamedIn(command, place)));
    hasRun ||= command !== undefined;
  }
  return hasRun ? [...touched, ...(await place.changed())] : touched;
}

/** The words of a command or a request that are files of the project. */
export function filesNamedIn(text: string, place: Touchable): Promise<string[]> {
  const words = [...new Set(text.match(/[^\s"'`=<>|;&,:@]*[^\s"'`=<>|;&,:@.)]/g))].filter((word) => /[./]/.test(word));
  const isFile = (word: string) => entryAt(path.resolve(place.worktree.root, word))?.isFile();
  return resolved(words.slice(0, MOST_WORDS).filter(isFile), place);
}

async function resolved(written: string[], { files }: Touchable): Promise<string[]> {
  const paths = await Promise.all(written.map((file) => files.resolve(file).catch(() => '')));
  return paths.filter(Boolean);
}
