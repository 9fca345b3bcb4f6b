import { Problem } from '../../config/problem.ts';
import { plural } from '../../config/words.ts';
import { secretLinesOf } from '../../rewards/datasets/git/secret-lines.ts';
import type { Guard, GuardRule, Replay } from '../../shapes/learning/guard.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { type Edit, editsIn, type Source } from './edits.ts';
import { firstNewLine, type Match, traceOrigins } from './lineage.ts';
import { type Matcher, withMatcher } from './matcher/matcher.ts';
import { LEAST_TIMES, QUIET, quote, replayGuard, type Scene, surveyCode } from './replay.ts';
import { checkRule } from './rule.ts';
import { byLine, describeFault, isInScope, languagesOf, openScanner, type Scoped } from './scanner.ts';

const SHOWN = { lines: 8, files: 2, linesOfFile: 4 };

export interface Proof {
  /** The change that was corrected, rejected or reverted. */
  before: Range;
  /** The corrected code, as a commit or tree. A rejection or a revert has none. */
  after?: string;
  /** The files of the correction, if `after` holds other people's work too. */
  files?: string[];
  /** The target's commit; by default `before.from`. With corrected code, the replay looks back from it. */
  tip?: string;
}

/** An admitted guard may still be only advice: see its `enforced` and `why`. */
export type Admission = { admitted: true; guard: Guard } | { admitted: false; reason: string };

/** Admits a guard that fires on the code that was corrected, and is silent on the correction. A reason says what to mend. */
export function tryGuard(scene: Scene, given: Scoped, proof: Proof): Promise<Admission> {
  return withMatcher(async (matcher) => {
    const checked = await checkWithoutSecrets(matcher, scene, given.guard);
    if ('error' in checked) return { admitted: false, reason: checked.error };
    const scoped = { guard: checked.guard, paths: given.paths };

    const reason = await faultOnProof(matcher, scene, scoped, proof);
    if (reason) return { admitted: false, reason };
    const { before, after, tip = before.from } = proof;
    // The target may hold the very change that is objected to, under whatever ids a squash or a rebase gave it.
    const guard = await replayed(matcher, scene, scoped, { tip, start: after ? tip : before.from });
    if ('error' in guard) return { admitted: false, reason: guard.error };
    if (after) return { admitted: true, guard };

    const doubt = await whyCommon(matcher, scene, scoped, { replay: guard.replay, base: before.from });
    if (!doubt) return { admitted: true, guard };
    if ('error' in doubt) return { admitted: false, reason: doubt.error };
    return {
      admitted: true,
      guard: { ...guard, enforced: false, why: `No corrected code proves it, and ${doubt.why}.` },
    };
  });
}

/** Whether people write what the guard flags. Where history is too short to tell, their code does. */
async function whyCommon(
  matcher: Matcher,
  scene: Scene,
  scoped: Scoped,
  { replay, base }: { replay: Replay; base: string },
): Promise<{ why: string } | { error: string } | undefined> {
  const { commits, flaggedCommits } = replay;
  if (flaggedCommits > QUIET * commits)
    return { why: `it would have flagged ${flaggedCommits} of the last ${plural(commits, 'commit')}` };
  if (QUIET * commits >= 1) return undefined;

  const survey = await surveyCode(matcher, scene, scoped, base);
  if ('error' in survey) return survey;
  const { files, flaggedFiles, places } = survey;
  if (places < LEAST_TIMES || flaggedFiles <= QUIET * files) return undefined;
  return { why: `it matches ${places} places in the existing code, in ${flaggedFiles} of ${plural(files, 'file')}` };
}

/** A guard that is enforced on a person's word, with its replay from `tip`. Throws a Problem if it cannot run. */
export function guardByPerson(scene: Scene, { guard, paths }: Scoped, tip: string): Promise<Guard> {
  return withMatcher(async (matcher) => {
    const checked = await checkWithoutSecrets(matcher, scene, guard);
    if ('error' in checked) throw new Problem('invalid', checked.error);
    const enforced = await replayed(matcher, scene, { guard: checked.guard, paths }, { tip, start: tip });
    if ('error' in enforced) throw new Problem('invalid', enforced.error);
    return enforced;
  });
}

async function replayed(
  matcher: Matcher,
  scene: Scene,
  scoped: Scoped,
  { tip, start }: { tip: string; start: string },
) {
  const replay = await replayGuard(matcher, scene, scoped, start);
  if ('error' in replay) return replay;
  const [since, seen] = [new Date().toISOString(), await findCommit(scene.git, tip)];
  return { ...scoped.guard, enforced: true, why: null, since, seen, replay } satisfies Guard;
}

async function checkWithoutSecrets(matcher: Matcher, { scrub }: Scene, guard: GuardRule) {
  const text = JSON.stringify(guard);
  if (scrub(text) !== text) return { error: 'The rule holds a secret. Match the code around it instead.' };
  return checkRule(matcher, guard);
}

async function faultOnProof(
  matcher: Matcher,
  scene: Scene,
  scoped: Scoped,
  { before, after, files }: Proof,
): Promise<string | undefined> {
  const languages = languagesOf([scoped]);
  const scanner = openScanner(matcher, [scoped]);
  const change = await editsIn(scene, before, languages);
  const slips = await scanner.slipsIn(change);
  if (scanner.faults[0]) return describeFault(scanner.faults[0]);
  const written = change.flatMap(({ after, added }) => (after ? [{ source: after, lines: [...added] }] : []));
  if (!after) return slips.length > 0 ? undefined : describeMiss(matcher, scene, scoped, written);

  const isWanted = (edit: Edit) =>
    files?.some((file) => file === edit.before?.path || file === edit.after?.path) ?? true;
  const correction = (await editsIn(scene, { from: before.to, to: after }, languages)).filter(isWanted);
  const old = await scanner.matchesOn('before', correction);
  const now = await scanner.matchesOn('after', correction);
  if (scanner.faults[0]) return describeFault(scanner.faults[0]);

  const placeOf = ({ source, start, end }: Match) => `${source.path}:${start}:${end}`;
  const slipPlaces = new Set(slips.map(placeOf));
  const isSlip = (match: Match) => slipPlaces.has(placeOf(match));
  const origins = traceOrigins(old, now);
  const continued = new Set([...origins.values()].map(({ match }) => match));
  const mendsOne = old.some((match) => isSlip(match) && !continued.has(match));

  const still = now.flatMap((match) => {
    const line = firstNewLine(match);
    const origin = origins.get(match);
    // A slip that was only moved is one that the person overlooked, provided that they mended another.
    const counts = !origin || (isSlip(origin.match) && (origin.isEdited || !mendsOne));
    return line && counts && isInScope(scoped, match.source.path) ? [{ ...match, line }] : [];
  });
  if (still.length > 0) {
    const shown = byLine(still).slice(0, SHOWN.lines);
    const lines = shown.map(({ source, line }) => listed(scene, source, line)).join('\n');
    return `The rule still fires on the correction:\n${lines}\nNarrow it, with "not" or "constraints", or leave the file out with a path such as "!FILE".`;
  }
  return mendsOne ? undefined : describeMiss(matcher, scene, scoped, correctedLines(written, correction));
}

interface Lines {
  source: Source;
  lines: number[];
}

/** The written lines that the correction replaced. Where it only added some, all that were written in its files. */
function correctedLines(written: Lines[], correction: Edit[]): Lines[] {
  const removedIn = new Map(correction.map(({ before, removed }) => [before?.path, removed]));
  const touched = written.filter(({ source }) => removedIn.has(source.path));
  const replaced = touched
    .map(({ source, lines }) => ({ source, lines: lines.filter((line) => removedIn.get(source.path)?.has(line)) }))
    .filter(({ lines }) => lines.length > 0);
  return replaced.length > 0 ? replaced : touched;
}

async function describeMiss(matcher: Matcher, scene: Scene, scoped: Scoped, corrected: Lines[]): Promise<string> {
  const miss = 'The rule fires on none of the lines that were corrected.';
  if (corrected.length === 0)
    return `${miss} None of them is new code in a ${scoped.guard.language} file that guards check.`;
  const inScope = corrected.filter(({ source }) => isInScope(scoped, source.path));
  if (inScope.length === 0) return `${miss} The lesson's paths leave out ${corrected[0]?.source.path}.`;

  const parts = [`${miss} Here are the first of them, with the kinds of their syntax nodes.`];
  for (const { source, lines: all } of inScope.slice(0, SHOWN.files)) {
    const texts = source.text.split('\n');
    // A leaf's text is cut short in the outline, where a secret would no longer be recognised.
    const secret = secretLinesOf(source.text, scene.scrub);
    const isSafe = (text = '') => /\w/.test(text) && scene.scrub(text) === text && !secret.has(text);
    const lines = all
      .slice(0, 100)
      .filter((line) => isSafe(texts[line - 1]))
      .slice(0, SHOWN.linesOfFile);
    const language = languageOf(source.path);
    const outline = language ? await matcher.ask('outline', { language, source: source.text, lines }) : [];
    parts.push(
      [...lines.map((line) => listed(scene, source, line)), ...('error' in outline ? [] : outline)].join('\n'),
    );
  }
  return parts.join('\n\n');
}

const listed = (scene: Scene, source: Source, line: number) => `${source.path}:${line}: ${quote(scene, source, line)}`;
