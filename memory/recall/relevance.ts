// How much a lesson bears on a request or a change: by its words, its meaning and its files.
import path from 'node:path';
import type { ActiveLesson } from '../../store/tables/lessons/lessons.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { isSameFile } from '../../workspace/test-files.ts';
import { synonymsOf } from '../synonyms.ts';
import { termsOf } from '../terms.ts';
import { matchTerms, tellingTerms } from './shared-words.ts';

/** What lessons are chosen for. */
export interface Topic {
  request: string;
  /** The files that a diff changes, or before there is one the likely files, the likeliest first. */
  files?: string[];
  diff?: string;
  /** The code that is nearest to the request. */
  nearby?: string;
  /** Of each lesson to the topic, by a model. */
  cosines?: number[];
}

export interface Relevance {
  lesson: ActiveLesson;
  /** Above zero, so that evidence can order the lessons that nothing else does. */
  score: number;
  /** Something ties it to this topic, or it holds for every one. */
  bears: boolean;
}

/** What a shared word counts for, beside one that is in both the request and the lesson's own text. */
const WORDS = { synonym: 0.4, diff: 0.7, nearby: 0.3, source: 0.4 };
/** What each sign adds to a lesson's score. Its words add up to 1. */
const SIGNS = {
  always: 0.8,
  quoted: 0.8,
  meaning: 1,
  paths: 1,
  cited: 0.4,
  kind: 0.4,
  repeated: 0.3,
  general: 0.2,
};
/** Words that score this much give half of all that words can. */
const HALF_WORDS = 5;
const LEAST_SCORE = 0.01;
/** Of the likely files, the first three are. */
const SURE_ENOUGH = 0.5;
/** Models differ in what they call near, so only the few nearest bear on a topic by meaning alone. */
const BY_MEANING = { most: 3, cosine: 0.35 };

/** It is about the work of making a change, and not about any one part of the code. */
const ALWAYS =
  /\b(any|every|each|all)( new| source)? (file|change|edit|commit|task|patch|pull request)s?\b|\b(before|after) (you |calling )?(finish|commit|submit|push|edit)(t?ing)?\b(?! (an?|the) )/i;
const FILE_NAME = /[\w./-]*\w\.[a-z]{1,4}\b/g;
/** Code in backticks, a dotted or snake_case name, a call, or a name in camelCase. */
const QUOTED = /`([^`\n]{2,60})`|\b[a-z]\w*(?:[._]\w{2,})+|\b\w+\(|\b[a-z]+[A-Z]\w+/gi;

export function relevanceOf(lessons: ActiveLesson[], topic: Topic): Relevance[] {
  const { files = [], diff, cosines } = topic;
  const changed = (diff?.match(/^[+-](?![+-]{2} ).*/gm) ?? []).join('\n');
  const worded = lessons.map((lesson) => ({ text: lesson.text, background: sourceOf(lesson) }));
  const firm = matchTerms(worded, weigh([topic.request, 1], [changed, WORDS.diff]), WORDS.source);
  const loose = matchTerms(worded, wantedBy(topic, changed), WORDS.source);
  const nearest = (cosines ?? []).toSorted((a, b) => b - a);
  // A diff is sure of all its files, and a guess less so of each than of the one before.
  const inPlay = (isIt: (file: string) => boolean) => {
    const rank = files.findIndex(isIt);
    return rank < 0 ? 0 : 1 / (1 + (diff === undefined ? rank / 3 : 0));
  };

  return lessons.map((lesson, i) => {
    const [words, cosine] = [loose[i]?.score ?? 0, cosines?.[i] ?? 0];
    const about = filesAbout(lesson);
    const isScoped = lesson.paths.length > 0;
    const signs: Record<keyof typeof SIGNS, number> = {
      always: Number(!isScoped && ALWAYS.test(lesson.text)),
      quoted: Number(codeIn(lesson.text).some((code) => changed.includes(code))),
      meaning: cosines ? 1 / (1 + nearest.indexOf(cosine) / 20) : 0,
      paths: isScoped ? inPlay(globsMatcher(lesson.paths)) : 0,
      cited: inPlay((file) => about.some((other) => isSameFile(file, other))),
      kind: about.length === 0 ? Number(!isScoped) : inPlay((file) => about.some((other) => isSameKind(file, other))),
      repeated: Number(lesson.citations.length > 1),
      general: Number(!isScoped && !namesItsFile(lesson.text, about)),
    };
    const bySigns = Object.entries(SIGNS).map(([sign, weight]) => weight * signs[sign as keyof typeof SIGNS]);
    const isNear = cosine >= Math.max(BY_MEANING.cosine, nearest[BY_MEANING.most - 1] ?? 0);
    const isTied = Math.max(signs.always, signs.quoted, signs.paths, signs.cited) > SURE_ENOUGH;
    return {
      lesson,
      score: bySigns.reduce((sum, part) => sum + part, LEAST_SCORE + words / (words + HALF_WORDS)),
      bears: isTied || isNear || (firm[i]?.evidence ?? 0) >= 1,
    };
  });
}

/** The source files that a lesson's own text names. */
export function filesNamedBy({ text }: ActiveLesson): string[] {
  return (text.match(FILE_NAME) ?? []).filter((name) => languageOf(name) && !/^[A-Z][a-z]+\.js$/.test(name));
}

/** The files that it names, or whose code it cites. */
export function filesAbout(lesson: ActiveLesson): string[] {
  return [...filesNamedBy(lesson), ...lesson.citations.flatMap(({ code }) => code.map(({ file }) => file))];
}

/** Where it came from: the request that taught it, and what people said. */
function sourceOf({ request, citations }: ActiveLesson): string {
  return [request, ...citations.map(({ words }) => words)].join('\n');
}

function wantedBy({ request, nearby = '' }: Topic, changed: string): Map<string, number> {
  const wanted = weigh([request, 1], [changed, WORDS.diff], [nearby, WORDS.nearby]);
  for (const synonym of tellingTerms(request).flatMap(synonymsOf))
    wanted.set(synonym, Math.max(WORDS.synonym, wanted.get(synonym) ?? 0));
  return wanted;
}

/** A word has the weight of the first text that holds it. */
function weigh(...texts: [text: string, weight: number][]): Map<string, number> {
  return new Map(texts.toReversed().flatMap(([text, weight]) => tellingTerms(text).map((term) => [term, weight])));
}

function codeIn(text: string): string[] {
  return Array.from(text.matchAll(QUOTED), ([whole, inner]) => inner ?? whole).filter(
    (code) => /[^a-z]/.test(code.slice(1)) || text.includes(`\`${code}\``),
  );
}

function isSameKind(one: string, other: string): boolean {
  const kindOf = (file: string) => languageOf(file) ?? (path.extname(file) || path.basename(file));
  return kindOf(one) === kindOf(other);
}

/** A lesson from coupons.ts that speaks of coupons is about them. One that does not may well hold anywhere. */
function namesItsFile(text: string, files: string[]): boolean {
  const own = new Set(termsOf(text));
  return files.some((file) => termsOf(path.parse(file).name).some((term) => own.has(term)));
}
