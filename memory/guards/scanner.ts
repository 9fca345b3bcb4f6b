import type { GuardRule } from '../../shapes/learning/guard.ts';
import { globsMatcher, isExclusion } from '../../workspace/globs.ts';
import { type Language, languageOf } from '../../workspace/syntax.ts';
import type { Edit, Source } from './edits.ts';
import { dialectsOf } from './languages.ts';
import { firstNewLine, type Match, traceOrigins } from './lineage.ts';
import type { Matcher } from './matcher/matcher.ts';
import type { Span } from './matcher/messages.ts';
import { mayMatch, ruleOf } from './rule.ts';

/** A guard, and the globs of the files that it is for. */
export interface Scoped {
  guard: GuardRule;
  paths: string[];
}

/** A match that a change brought in. */
export interface Slip<Of extends Scoped = Scoped> extends Match {
  of: Of;
  /** Its first new line. */
  line: number;
}

export type Scanner<Of extends Scoped> = ReturnType<typeof openScanner<Of>>;

export const languagesOf = (guards: Scoped[]): Language[] => [
  ...new Set(guards.flatMap(({ guard }) => dialectsOf(guard.language))),
];

export function isInScope({ paths }: Scoped, file: string): boolean {
  if (paths.length === 0) return true;
  const matches = scopes.get(paths) ?? globsMatcher(paths.every(isExclusion) ? ['**', ...paths] : paths);
  scopes.set(paths, matches);
  return matches(file);
}
const scopes = new WeakMap<string[], (file: string) => boolean>();

export const codeAt = ({ text }: Source, line: number): string => text.split('\n', line)[line - 1]?.trim() ?? '';

/** Runs `guards` over edits. It parses a file once for all of them, and only if one of them may match there. */
export function openScanner<Of extends Scoped>(matcher: Matcher, guards: Of[]) {
  const known = new Map<string, Map<Of, Span[]>>();
  /** The guards that could not run, and why. They match nothing from then on. */
  const faults = new Map<Of, string>();
  let parsedBytes = 0;

  async function run(source: Source, language: Language, batch: Of[], spans: Map<Of, Span[]>): Promise<void> {
    parsedBytes += source.text.length;
    const answer = await matcher.ask('match', {
      language,
      source: source.text,
      guards: batch.map(({ guard }) => ruleOf(guard)),
    });
    for (const [i, of] of batch.entries()) {
      const found = 'error' in answer ? answer : (answer[i] ?? []);
      if (!('error' in found)) spans.set(of, found);
      else if ('error' in answer && batch.length > 1) await run(source, language, [of], spans);
      else faults.set(of, `The rule could not run on ${source.path}. ${found.error}`);
    }
  }

  async function spansIn(source: Source, wanted: Of[], applies = (_: Of) => true): Promise<Map<Of, Span[]>> {
    const language = languageOf(source.path);
    const key = `${language} ${source.blob}`;
    const spans = known.get(key) ?? new Map<Of, Span[]>();
    known.set(key, spans);
    const due = wanted.filter(
      (of) =>
        !spans.has(of) &&
        !faults.has(of) &&
        dialectsOf(of.guard.language).some((dialect) => dialect === language) &&
        mayMatch(of.guard, (word) => source.text.includes(word)) &&
        applies(of),
    );
    if (language && due.length > 0) await run(source, language, due, spans);
    return spans;
  }

  /** All matches on one side of the edits, whatever the guards' paths. */
  async function matchesOn(side: 'before' | 'after', edits: Edit[], wanted = guards): Promise<Map<Of, Match[]>> {
    const matches = new Map(wanted.map((of): [Of, Match[]] => [of, []]));
    for (const edit of edits) {
      const source = edit[side];
      if (!source) continue;
      for (const [of, spans] of await spansIn(source, wanted)) {
        for (const span of spans) matches.get(of)?.push({ ...span, edit, source });
      }
    }
    return matches;
  }

  /** What the edits bring in. The old side is read only for the guards that match on an added line. */
  async function slipsIn(edits: Edit[]): Promise<Slip<Of>[]> {
    const suspects = new Set<Of>();
    for (const edit of edits) {
      const source = edit.after;
      if (!source || edit.added.size === 0) continue;
      for (const [of, spans] of await spansIn(source, guards, (of) => isInScope(of, source.path))) {
        if (spans.some((span) => firstNewLine({ ...span, edit, source }))) suspects.add(of);
      }
    }
    if (suspects.size === 0) return [];

    const after = await matchesOn('after', edits, [...suspects]);
    const before = await matchesOn('before', edits, [...suspects]);
    return [...after].flatMap(([of, matches]) => {
      if (faults.has(of)) return [];
      const origins = traceOrigins(before.get(of) ?? [], matches);
      return matches.flatMap((match) => {
        const line = firstNewLine(match);
        return line && !origins.has(match) && isInScope(of, match.source.path) ? [{ ...match, of, line }] : [];
      });
    });
  }

  return { slipsIn, matchesOn, faults, parsedBytes: () => parsedBytes };
}

/** One for each guard and line, by file and line: a rule may match several times in a line. */
export function byLine<Found extends Pick<Slip, 'of' | 'source' | 'line'>>(slips: Found[]): Found[] {
  const seen = new Map<Scoped, Set<string>>();
  const isFirst = ({ of, source, line }: Found) => {
    const places = seen.get(of) ?? new Set();
    seen.set(of, places);
    return places.size < places.add(`${source.path}:${line}`).size;
  };
  return slips.filter(isFirst).sort((a, b) => a.source.path.localeCompare(b.source.path) || a.line - b.line);
}
