// Compares all that the runs left, in git, the database and on disk, with what an undisturbed day would leave.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import Sqlite from 'better-sqlite3';
import type { Message } from '../../shapes/message.ts';
import { isUnderWay, type Run, Status } from '../../shapes/run.ts';
import type { Git } from './project.ts';
import { isInterrupted, type Ticket } from './tickets.ts';

export interface Ended {
  ticket: Ticket;
  run: Run;
}

export type Comparison = [what: string, found: unknown, expected: unknown];

const STOPS_BEFORE_MESSAGE = { asked: ['needs_human'], cancelled: ['cancelled'], 'at work': [] };

export function flawsOf(comparisons: Comparison[]): string[] {
  return comparisons
    .filter(([, found, expected]) => !isDeepStrictEqual(found, expected))
    .map(([what, found, expected]) => `${what}: ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`);
}

export function entriesOf(folder: string, { recursive = false } = {}): string[] {
  return existsSync(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : [];
}

/** What a process that has stopped may not leave in its data folder and its folder for temporary files. */
export function leftoversIn(data: string, temporary: string): Comparison[] {
  const entries = entriesOf(data, { recursive: true });
  return [
    ['Worktrees', entries.filter((file) => /(^|\/)worktrees\/[^/]+$/.test(file)), []],
    ["Owners' locks", entries.filter((file) => /(^|\/)locks\/owner-/.test(file)), []],
    ['Temporary files', entriesOf(temporary), []],
  ];
}

/** A Coder's conversation must be the ticket's steps, each once and with its results, but for interrupted commands. */
function auditConversation({ steps, message }: Ticket, messages: Message[]): Comparison[] {
  const replies = messages.filter((one) => one.role === 'assistant');
  const results = messages.filter((one) => one.role === 'tool');
  const calls = replies.flatMap(({ toolCalls }) => toolCalls);
  const interrupted = results.filter(({ content }) => isInterrupted(content)).map(({ callId }) => callId);
  const made = calls.filter(({ id }) => !interrupted.includes(id));
  const failed = results.filter(({ callId, errorClass }) => errorClass && !interrupted.includes(callId));
  const heard = messages.filter(({ content }) => message && content.includes(message.text));
  return [
    ['calls', made.map(({ name }) => name), steps.flat().map(([name]) => name)],
    ['results', results.map(({ callId }) => callId), calls.map(({ id }) => id)],
    ['failed calls', failed.map(({ content }) => content), []],
    ['times that the message was heard', heard.length, message ? 1 : 0],
  ];
}

export function audit(folder: string, git: Git, ended: Ended[]): string[] {
  const file = path.join(folder, 'data', 'burnish.db');
  if (!existsSync(file)) return ['There is no database.'];
  const db = new Sqlite(file);
  const column = (sql: string, ...values: unknown[]) => db.prepare(sql).pluck().all(values);
  const lines = (...args: string[]) =>
    git(...args)
      .split('\n')
      .filter(Boolean);
  const noted = new Map(
    lines('notes', '--ref=burnish', 'list').map((line) => [line.split(' ')[1], line.split(' ')[0]]),
  );
  const noteOn = (commit: string) => noted.has(commit) && JSON.parse(git('cat-file', 'blob', noted.get(commit) ?? ''));

  function filesOn(branch: string): Record<string, string | null> {
    const changes = lines('diff', '--name-status', '--no-renames', 'main', branch).map((line) => line.split('\t'));
    return Object.fromEntries(
      changes.map(([how, file]) => [file, how === 'D' ? null : git('show', `${branch}:${file}`)]),
    );
  }

  function auditRun({ ticket, run }: Ended): Comparison[] {
    const { id, status, reason, attempts, branch } = run;
    if (status !== 'succeeded' || !branch) return [['end', { status, reason, branch }, 'succeeded on a branch']];
    const { message, candidates = 1 } = ticket;
    const chosen = attempts.filter(({ candidate }) => candidate === run.candidate);
    const refs = lines('for-each-ref', '--format=%(objectname)', `refs/burnish/${id}/[0-9]*`);
    const statuses = column(
      "SELECT event ->> 'status' FROM events WHERE run_id = ? AND event ->> 'type' = 'status'",
      id,
    );
    const stops = statuses.filter((one) => !isUnderWay(Status.parse(one)));
    const coders = column("SELECT id FROM conversations WHERE run_id = ? AND name LIKE 'coder%'", id).map((coder) =>
      column('SELECT body FROM messages WHERE conversation_id = ? ORDER BY id', coder).map((body) =>
        JSON.parse(`${body}`),
      ),
    );
    return [
      ['branch', lines('for-each-ref', '--format=%(refname:short)', `refs/heads/**/*${id}*`), [`burnish/${id}`]],
      ['commits on the branch', lines('rev-list', `main..${branch}`), [chosen.at(-1)?.commit]],
      ['files', filesOn(branch), ticket.files],
      ['accepted', chosen.filter(({ accepted }) => accepted).map(({ commit }) => commit), [run.commit]],
      ['refs', refs, attempts.map(({ commit }) => commit)],
      ['attempts', attempts.map(({ reward }) => reward?.total), ticket.rewards],
      ['rewards', column('SELECT total FROM rewards WHERE run_id = ? ORDER BY seq', id), ticket.rewards],
      ['notes', attempts.map(({ commit }) => noteOn(commit).reward?.total), ticket.rewards],
      ['lessons', column('SELECT text FROM lessons WHERE run_id = ?', id), ticket.lesson ? [ticket.lesson] : []],
      ['messages read', column('SELECT text FROM inbox WHERE run_id = ? AND read', id), message ? [message.text] : []],
      ['stops', stops, [...(message ? STOPS_BEFORE_MESSAGE[message.when] : []), 'succeeded']],
      ['last status', statuses.at(-1), 'succeeded'],
      ["Coders' conversations", coders.length, candidates],
      ...coders.flatMap((messages) => auditConversation(ticket, messages)),
    ];
  }

  const inGit = (place: string) => entriesOf(path.join(folder, 'repo', '.git', place), { recursive: true });
  const flaws = [
    ...ended.flatMap((one) =>
      flawsOf(auditRun(one)).map(
        (flaw) => `Ticket ${one.ticket.number} (${one.ticket.kind}, run ${one.run.id}), ${flaw}`,
      ),
    ),
    ...flawsOf([
      ['Runs', column('SELECT count(*) FROM runs'), [ended.length]],
      ['Runs with an owner', column('SELECT id FROM runs WHERE owner IS NOT NULL'), []],
      ['Runs with a job', column('SELECT run_id FROM fleet_jobs'), []],
      ['Runs with saved files', column('SELECT run_id FROM saved_files'), []],
      ['Notes', noted.size, ended.flatMap(({ ticket }) => ticket.rewards).length],
      ['integrity_check', column('PRAGMA integrity_check'), ['ok']],
      ['foreign_key_check', column('PRAGMA foreign_key_check'), []],
      ['git fsck', lines('fsck', '--no-dangling', '--no-progress'), []],
      ['Changes in the checkout', lines('status', '--porcelain'), []],
      ['Worktrees that git knows', inGit('worktrees'), []],
      ["git's locks", inGit('.').filter((file) => /\.lock$|tmp_/.test(file)), []],
      ...leftoversIn(path.join(folder, 'data'), path.join(folder, 'tmp')),
    ]),
  ];
  db.close();
  return flaws;
}
