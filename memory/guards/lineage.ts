import { groupBy } from '../../config/group-by.ts';
import type { Edit, Source } from './edits.ts';
import type { Span } from './matcher/messages.ts';

/** One place where a rule matches, on one side of an edit. */
export interface Match extends Span {
  edit: Edit;
  source: Source;
}

export interface Origin {
  match: Match;
  isEdited: boolean;
}

const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\p{L}\p{N}_$]+|[^\s,;()]/gu;
const NAME = /^[\p{L}_$]/u;

/**
 * For each match after a change, the one before it that it continues: the same code, wherever it now is and however it
 * is laid out, or most of its lines. Each old match is continued once, so a copy has no origin.
 */
export function traceOrigins(before: Match[], after: Match[]): Map<Match, Origin> {
  const origins = new Map<Match, Origin>();
  // Of equal matches, those on untouched lines go together. That leaves the one that was added, or removed.
  const free = new Set([...before.filter((old) => !hasRemovedLine(old)), ...before.filter(hasRemovedLine)]);
  const link = (match: Match, old: Match | undefined, isEdited: boolean) => {
    if (!old) return;
    origins.set(match, { match: old, isEdited });
    free.delete(old);
  };
  const inOrder = [...after.filter((match) => !firstNewLine(match)), ...after.filter(firstNewLine)];
  const unlinked = () => inOrder.filter((match) => !origins.has(match));
  const fileOf = ({ edit }: Match) => (edit.after ?? edit.before)?.path;

  const keys = [
    (match: Match) => `${fileOf(match)}\0${tokensOf(textOf(match)).join(' ')}`,
    (match: Match) => tokensOf(textOf(match)).join(' '),
    (match: Match) => `${fileOf(match)}\0${withoutRenamed(match)}`,
  ];
  for (const keyOf of keys) {
    const waiting = unlinked();
    if (waiting.length === 0 || free.size === 0) return origins;
    const byKey = groupBy([...free].reverse(), keyOf);
    for (const match of waiting) link(match, byKey.get(keyOf(match))?.pop(), false);
  }

  const olds = [...free].filter((old) => old.endLine > old.startLine).map((old) => ({ old, lines: linesOf(old) }));
  for (const match of unlinked().filter(({ startLine, endLine }) => endLine > startLine)) {
    const lines = [...linesOf(match)];
    let best: { old?: Match; shared: number } = { shared: 0 };
    for (const { old, lines: oldLines } of olds) {
      const shared = free.has(old) ? lines.filter((line) => oldLines.has(line)).length : 0;
      const isEnough = shared * 2 >= Math.min(lines.length, oldLines.size) && (old.edit === match.edit || shared > 1);
      if (isEnough && shared > best.shared) best = { old, shared };
    }
    link(match, best.old, true);
  }
  return origins;
}

/** For a match after the change: the first of its lines that the change wrote. */
export const firstNewLine = (match: Match): number | undefined => firstLineAmong(match.edit.added, match);

export function isAllNew({ startLine, endLine, edit }: Match): boolean {
  for (let line = startLine; line <= endLine; line++) if (!edit.added.has(line)) return false;
  return true;
}

const hasRemovedLine = (old: Match) => firstLineAmong(old.edit.removed, old) !== undefined;

function firstLineAmong(lines: Set<number>, { startLine, endLine }: Span): number | undefined {
  for (let line = startLine; line <= endLine; line++) if (lines.has(line)) return line;
  return undefined;
}

const textOf = ({ source, start, end }: Match) => source.text.slice(start, end);

/** Without what a formatter changes: spaces, commas, semicolons, round brackets and the kind of quotes. */
function tokensOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) => token.replaceAll("'", '"'));
}

function linesOf(match: Match): Set<string> {
  const lines = textOf(match).split('\n');
  return new Set(lines.filter((line) => /\w/.test(line)).map((line) => tokensOf(line).join(' ')));
}

const renamesOf = new WeakMap<Edit, Map<string, string>>();

/** The match's tokens, with the new name for each that the edit renames. */
function withoutRenamed(match: Match): string {
  const renames = renamesOf.get(match.edit) ?? findRenames(match.edit);
  renamesOf.set(match.edit, renames);
  return tokensOf(textOf(match))
    .map((token) => renames.get(token) ?? token)
    .join(' ');
}

/** A name is renamed if it leaves the file, and a name that is new to it stands in all its places, between the same tokens. */
function findRenames({ before, after }: Edit): Map<string, string> {
  const [old, now] = [tokensOf(before?.text ?? ''), tokensOf(after?.text ?? '')];
  const placesOfNamesOnlyIn = (tokens: string[], other: Set<string>) => {
    const isOwn = (token = '') => NAME.test(token) && !other.has(token);
    const places = new Map<string, string>();
    for (const [i, token] of tokens.entries()) {
      if (!isOwn(token)) continue;
      const neighbours = [tokens[i - 1], tokens[i + 1]].map((next) => (isOwn(next) ? '' : next));
      places.set(token, `${places.get(token) ?? ''}${neighbours.join(' ')}\n`);
    }
    // A name in one place only is something else that is used there, not a name that is declared and used.
    return [...places].filter(([, where]) => where.indexOf('\n') < where.length - 1);
  };
  const arrived = groupBy(placesOfNamesOnlyIn(now, new Set(old)), ([, where]) => where);
  const renames = new Map<string, string>();
  for (const [name, where] of placesOfNamesOnlyIn(old, new Set(now))) {
    const successor = arrived.get(where)?.shift();
    if (successor) renames.set(name, successor[0]);
  }
  return renames;
}
