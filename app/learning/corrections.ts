import { z } from 'zod';
import { groupBy } from '../../config/group-by.ts';
import { REDACTED, type Scrub } from '../../config/secrets/scrub.ts';
import type { Project } from '../../jobs/project.ts';
import { withEvidence } from '../../memory/lessons/evidence.ts';
import { Correction, CorrectionTotals, type Excerpt, LessonCode, type Slip } from '../../shapes/learning/correction.ts';
import type { CitedCode } from '../../shapes/learning/lesson.ts';
import { readTexts, sliceLines } from '../../workspace/git/trees.ts';
import { defineOperation } from '../operation.ts';
import { ById, pageOf, pageQuery } from '../schemas.ts';

const MOST_LINES = 60;
const MOST_PLACES = 3;
const LINES_AROUND = 2;

export const listCorrections = defineOperation({
  name: 'listCorrections',
  input: pageQuery({}),
  output: pageOf(Correction).extend({ totals: CorrectionTotals }),
  async run(query, { store, listing }) {
    const page = await store.corrections.list(await listing(query));
    return { ...page, items: page.items.map((item) => ({ ...item, ...withEvidence(item) })) };
  },
});

export const getLessonCode = defineOperation({
  name: 'getLessonCode',
  input: ById.extend({ slips: z.coerce.number().int().min(0).max(100).default(10).describe('The most slips to list') }),
  output: LessonCode,
  async run({ id, slips: most }, { store, repositoryIds, project }) {
    const { lesson, repositoryId } = await store.lessons.get(id, await repositoryIds());
    const { citations } = lesson;
    const slips = await store.corrections.slips(id, repositoryId);
    const listed = slips.slice(0, most).map((slip) => ({ ...slip, code: linesOf(slip) }));
    const places = [...citations, ...listed].flatMap(({ code }) => code);
    // Opening the project reads its settings, which may be faulty.
    if (places.length === 0)
      return { citations: citations.map(withoutCode), stopped: slips.length, slips: listed.map(withoutCode) };

    const excerptOf = await excerptReader(await project(lesson.repo), places);
    return {
      citations: citations.map((citation) => ({ ...citation, code: citation.code.map(excerptOf) })),
      stopped: slips.length,
      slips: listed.map((slip) => ({ ...slip, code: slip.code.map(excerptOf) })),
    };
  },
});

const withoutCode = <Item>(item: Item) => ({ ...item, code: [] });

/** A comment on a whole file has no lines to show. Places that lie close together share an excerpt. */
function linesOf({ commit, places }: Slip): CitedCode[] {
  const ranges: CitedCode[] = [];
  for (const { file, line } of places) {
    if (line === undefined) continue;
    if (ranges.some((range) => range.file === file && range.startLine <= line && line <= range.endLine)) continue;
    ranges.push({ commit, file, startLine: Math.max(1, line - LINES_AROUND), endLine: line + LINES_AROUND });
    if (ranges.length === MOST_PLACES) break;
  }
  return ranges;
}

async function excerptReader({ repository, isHidden, scrub }: Project, places: CitedCode[]) {
  const byCommit = groupBy(
    places.filter(({ file }) => !isHidden(file)),
    ({ commit }) => commit,
  );
  await repository.archive?.provide([...byCommit.keys()]);
  const texts = new Map<string, Map<string, string>>();
  for (const [tree, cited] of byCommit) {
    const files = cited.map(({ file }) => ({ tree, path: file }));
    texts.set(tree, await readTexts(repository.git, files));
  }

  return (place: CitedCode): Excerpt => {
    if (isHidden(place.file)) return { ...place, text: null, missing: 'hidden' };
    const whole = texts.get(place.commit)?.get(place.file) ?? '';
    const endLine = Math.min(place.endLine, place.startLine + MOST_LINES - 1);
    const text = maskedLines(whole, { ...place, endLine }, scrub).trimEnd();
    return text ? { ...place, text } : { ...place, text: null, missing: 'gone' };
  };
}

/** A secret of several lines is recognised only in the whole file, and masking it there would shift the line numbers. */
function maskedLines(file: string, place: CitedCode, scrub: Scrub): string {
  const safe = new Set(scrub(file).split('\n'));
  const lines = sliceLines(file, place).split('\n').map(scrub);
  return lines.map((line) => (line === '' || safe.has(line) ? line : REDACTED)).join('\n');
}
