import { groupBy } from '../../config/group-by.ts';
import { onceEach } from '../../config/once-each.ts';
import type { Edit, Source } from './edits.ts';
import type { Span } from './matcher/messages.ts';
import { renamed, tokensOf, tokensOfLines } from './tokens.ts';

/** One place where a rule matches, on one side of an edit. */
export interface Match extends Span {
  edit: Edit;
  source: Source;
}

export interface Origin {
  match: Match;
  isEdited: boolean;
}

/** How many lines above and below a match a formatter may have spread the rest of its line over. */
const WRAPPED_LINES = 12;
/** Of old matches with the same code, the first so many that are free. A change may have thousands on each side. */
const MOST_COMPARED = 200;

/**
 * For each match after a change, the one before it that it continues: the same code in the same place, the same lines
 * wherever they now are and however they are laid out, or most of its lines. Each old match is continued once, so a copy
 * has no origin.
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

  // The matched code alone proves no move: every `datetime.now()` is like every other.
  const passes: [keyOf: (match: Match) => unknown[], continues?: (old: Match, match: Match) => boolean][] = [
    [(match) => [fileOf(match), codeOf(match), wholeLinesOf(match)]],
    [(match) => [codeOf(match), wholeLinesOf(match)]],
    [(match) => [fileOf(match), renamed(codeOf(match), match.edit), renamed(wholeLinesOf(match), match.edit)]],
    [(match) => [fileOf(match), renamed(codeOf(match), match.edit)], staysInPlace],
    [(match) => [codeOf(match)], isMoved],
  ];
  for (const [partsOf, continues = () => true] of passes) {
    const waiting = unlinked();
    if (waiting.length === 0 || free.size === 0) return origins;
    const keyOf = (match: Match) => partsOf(match).join('\0');
    const byKey = groupBy([...free], keyOf);
    for (const match of waiting) {
      const alike: Match[] = byKey.get(keyOf(match)) ?? [];
      const at = alike.slice(0, MOST_COMPARED).findIndex((old) => continues(old, match));
      if (at >= 0) link(match, alike.splice(at, 1)[0], false);
    }
  }

  const olds = [...free].filter((old) => old.endLine > old.startLine).map((old) => ({ old, lines: linesOf(old) }));
  for (const match of unlinked().filter(({ startLine, endLine }) => endLine > startLine)) {
    const lines = [...linesOf(match)];
    let best: { old?: Match; shared: number } = { shared: 0 };
    for (const { old, lines: oldLines } of olds) {
      const shared = free.has(old) ? lines.filter((line) => oldLines.has(line)).length : 0;
      if (shared <= best.shared || shared * 2 < Math.min(lines.length, oldLines.size)) continue;
      // One line may be only the opening that all of the rule's matches have.
      if (shared > 1 || shareHunk(old, match)) best = { old, shared };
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

const codeOf = onceEach((match: Match) => tokensOf(textOf(match)));
const wholeLinesOf = onceEach((match: Match) => tokensOfLines(match.source, match));

function linesOf(match: Match): Set<string> {
  const lines = textOf(match).split('\n');
  return new Set(lines.filter((line) => /\w/.test(line)).map((line) => tokensOf(line).join(' ')));
}

const phrase = (tokens: string[]) => ` ${tokens.join(' ')} `;
const ownPhraseOf = onceEach((match: Match) => phrase(wholeLinesOf(match)));
const surroundingsOf = onceEach(({ source, startLine, endLine }: Match) =>
  phrase(tokensOfLines(source, { startLine: startLine - WRAPPED_LINES, endLine: endLine + WRAPPED_LINES })),
);

/** Whether the rest of the old lines came along, perhaps wrapped anew or with a word such as `export` added. */
function isMoved(old: Match, match: Match): boolean {
  if (!surroundingsOf(match).includes(ownPhraseOf(old))) return false;
  const stoodAlone = wholeLinesOf(old).length === codeOf(old).length;
  return !stoodAlone || surroundingsOf(old).includes(ownPhraseOf(match));
}

const hunksOf = onceEach(({ source, startLine, endLine }: Match) =>
  source.near.flatMap((hunk, i) => (hunk.startLine <= endLine && hunk.endLine >= startLine ? i : [])),
);

function shareHunk(old: Match, match: Match): boolean {
  return old.edit === match.edit && hunksOf(match).some((i) => hunksOf(old).includes(i));
}

/** Whether only the rest of its line was edited. */
const staysInPlace = (old: Match, match: Match) => shareHunk(old, match) && !isMended(old);

const phrasesOf = onceEach(({ text }: Source) => text.split('\n').map((line) => phrase(tokensOf(line))));

/** Whether a line of its hunk is its own line, with something else in the place of the match. */
const isMended = onceEach((old: Match): boolean => {
  const { after } = old.edit;
  const code = phrase(codeOf(old));
  const [lead = '', trail = ''] = ownPhraseOf(old).split(code);
  if (!after || (!lead && !trail)) return false;
  const [start, end] = [`${lead} `, ` ${trail}`];
  const isHeir = (line: string) =>
    line.length > start.length + end.length && line.startsWith(start) && line.endsWith(end) && !line.includes(code);
  const hunks = hunksOf(old).flatMap((i) => after.near[i] ?? []);
  return hunks.some(({ startLine, endLine }) =>
    phrasesOf(after)
      .slice(startLine, endLine - 1)
      .some(isHeir),
  );
});
