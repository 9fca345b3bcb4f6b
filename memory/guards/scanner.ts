import { groupBy } from '../../config/group-by.ts';
import { onceEach } from '../../config/once-each.ts';
import type { GuardRule } from '../../shapes/learning/guard.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import { type Language, languageOf } from '../../workspace/syntax.ts';
import type { Edit, Source } from './edits.ts';
import { dialectsOf } from './languages.ts';
import { firstNewLine, isAllNew, type Match, traceOrigins } from './lineage.ts';
import type { Matcher } from './matcher/matcher.ts';
import type { Stretch } from './matcher/messages.ts';
import { mayMatch, ruleOf } from './rule.ts';

/** A guard, and the globs of the files that it is for. */
export interface Scoped {
  guard: GuardRule;
  paths: string[];
}

interface Found<Of extends Scoped> extends Match {
  of: Of;
}

/** A match that a change brought in. */
export interface Slip<Of extends Scoped = Scoped> extends Found<Of> {
  /** Its first new line. */
  line: number;
}

/** A guard could not run on a file. */
export interface Fault<Of extends Scoped = Scoped> {
  of: Of;
  edit: Edit;
  file: string;
  reason: string;
}

/** A rule that has hung or crashed the matcher on this many files is tried on no more, since each can take 10 seconds. */
const MOST_STOPS = 2;
const GIVEN_UP = `It was too slow, or crashed, on ${MOST_STOPS} other files.`;

export const describeFault = ({ file, reason }: Fault): string => `The rule could not run on ${file}. ${reason}`;

export type Scanner<Of extends Scoped> = ReturnType<typeof openScanner<Of>>;

export const languagesOf = (guards: Scoped[]): Language[] => [
  ...new Set(guards.flatMap(({ guard }) => dialectsOf(guard.language))),
];

const matcherOf = onceEach(globsMatcher);

export const isInScope = ({ paths }: Scoped, file: string): boolean => paths.length === 0 || matcherOf(paths)(file);

export const codeAt = ({ text }: Source, line: number): string => text.split('\n', line)[line - 1]?.trim() ?? '';

/** Runs `guards` over edits. It parses a file once for all of them, and only if one of them may match there. */
export function openScanner<Of extends Scoped>(matcher: Matcher, guards: Of[]) {
  const dialects = new Map(guards.map((of) => [of, dialectsOf(of.guard.language)]));
  const faults: Fault<Of>[] = [];
  const stops = new Map<Of, number>();
  const hasFailed = (of: Of, edit: Edit) => faults.some((fault) => fault.of === of && fault.edit === edit);
  let parsedBytes = 0;

  async function search(edit: Edit, source: Source | undefined, wanted: Of[], near?: Stretch[]): Promise<Found<Of>[]> {
    const language = source && languageOf(source.path);
    if (!language) return [];
    const has = (word: string) => source.text.includes(word);
    const due = wanted.filter(
      (of) => dialects.get(of)?.includes(language) && mayMatch(of.guard, has) && !hasFailed(of, edit),
    );
    const fail = (of: Of, reason: string) => faults.push({ of, edit, file: source.path, reason });
    // Where lines were only added, the first matches prove the guard broken, however many follow.
    const mayCut = near && source === edit.after && edit.removed.size === 0;

    const found: Found<Of>[][] = [];
    const batches = [due.filter((of) => !stops.has(of)), ...due.filter((of) => stops.has(of)).map((of) => [of])];
    for (const batch of batches) {
      const [first] = batch;
      if (!first) continue;
      const stopped = stops.get(first) ?? 0;
      if (stopped >= MOST_STOPS) {
        fail(first, GIVEN_UP);
        continue;
      }
      parsedBytes += source.text.length;
      const rules = batch.map(({ guard }) => ruleOf(guard));
      const answer = await matcher.ask('match', { language, source: source.text, guards: rules, near, mayCut });
      if (!('error' in answer)) {
        for (const [i, of] of batch.entries()) {
          const spans = answer[i] ?? [];
          if ('error' in spans) fail(of, spans.error);
          else found.push(spans.map((span) => ({ ...span, edit, source, of })));
        }
      } else if (batch.length > 1) {
        // Only one by one can the rule be found that brought the matcher down.
        batches.push(...batch.map((of) => [of]));
      } else {
        stops.set(first, stopped + 1);
        fail(first, answer.error);
      }
    }
    return found.flat();
  }

  /** All matches in the files on one side of the edits, whatever the guards' paths. */
  async function matchesOn(side: 'before' | 'after', edits: Edit[]): Promise<Found<Of>[]> {
    const found: Found<Of>[][] = [];
    for (const edit of edits) found.push(await search(edit, edit[side], guards));
    return found.flat();
  }

  /** What the edits bring in. */
  async function slipsIn(edits: Edit[]): Promise<Slip<Of>[]> {
    const searchAfter = (edit: Edit, wanted: Of[]) => search(edit, edit.after, wanted, edit.after?.near);
    const appliesTo = ({ after, added }: Edit, of: Of) => after && added.size > 0 && isInScope(of, after.path);
    const written = new Map<Edit, Found<Of>[]>();
    for (const edit of edits)
      written.set(
        edit,
        await searchAfter(
          edit,
          guards.filter((of) => appliesTo(edit, of)),
        ),
      );
    const suspects = new Set(
      [...written.values()]
        .flat()
        .filter(firstNewLine)
        .map(({ of }) => of),
    );
    if (suspects.size === 0) return [];

    // Only now is the old side read, and only where a match may have come from it.
    const [before, after]: [Found<Of>[][], Found<Of>[][]] = [[], []];
    for (const [edit, all] of written) {
      const fresh = all.filter((match) => suspects.has(match.of) && firstNewLine(match));
      if (edit.removed.size === 0 && fresh.every(isAllNew)) after.push(fresh);
      else {
        before.push(await search(edit, edit.before, [...suspects], edit.before?.near));
        after.push(
          all,
          await searchAfter(
            edit,
            [...suspects].filter((of) => !appliesTo(edit, of)),
          ),
        );
      }
    }

    const olds = groupBy(before.flat(), ({ of }) => of);
    return [...groupBy(after.flat(), ({ of }) => of)].flatMap(([of, matches]) => {
      if (!suspects.has(of)) return [];
      const origins = traceOrigins(olds.get(of) ?? [], matches);
      return matches.flatMap((match) => {
        const line = firstNewLine(match);
        const isSlip = line && !origins.has(match) && appliesTo(match.edit, of) && !hasFailed(of, match.edit);
        return isSlip ? [{ ...match, line }] : [];
      });
    });
  }

  return { slipsIn, matchesOn, faults, parsedBytes: () => parsedBytes };
}

/** One for each guard and line, by file and line: a rule may match several times in a line. */
export function byLine<Of extends Scoped>(slips: Slip<Of>[]): Slip<Of>[] {
  const places = [...groupBy(slips, ({ of }) => of).values()].flatMap((own) => [
    ...groupBy(own, ({ source, line }) => `${source.path}:${line}`).values(),
  ]);
  return places.map(([first]) => first).sort((a, b) => a.source.path.localeCompare(b.source.path) || a.line - b.line);
}
