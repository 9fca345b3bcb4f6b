// How the parts of a briefing share its room.
import type { Entry } from '../memory/documents/read.ts';
import type { Companion } from '../memory/history/companions.ts';
import type { Example } from '../memory/recall/examples.ts';
import { undocumented } from '../memory/recall/lessons.ts';
import type { Rule } from '../memory/rules/rules.ts';
import type { Whereabouts } from '../memory/search/locate/locate.ts';
import type { Convention } from '../shapes/brief.ts';
import { isKeptByPerson } from '../shapes/learning/lesson.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import { LINES } from './briefing.ts';
import { fitCorrections, lineOfLesson, takeWithin } from './lessons.ts';
import { describeRules } from './rules.ts';

/** What recall found, each list with its best first. */
export interface Recalled extends Whereabouts {
  rules: Rule[];
  lessons: ActiveLesson[];
  entries: Entry[];
  companions: Companion[];
  conventions: Convention[];
  example?: Example;
}

export interface Fitted extends Omit<Recalled, 'rules'> {
  rules: ReturnType<typeof describeRules>;
  /** What was recalled, and found no room. */
  omitted: { entries: Entry[]; corrections: ActiveLesson[]; lessons: number };
}

/** About 6,000 tokens. */
export const BRIEFING_CHARACTERS = 24_000;

/** Each part is sure of its `least` share. What it leaves goes to the others in this order, up to their `most`. */
const SHARES = {
  corrections: { least: 0.2, most: 1 },
  lessons: { least: 0.06, most: 0.1 },
  files: { least: 0.03, most: 0.05 },
  precedents: { least: 0.02, most: 0.04 },
  companions: { least: 0.01, most: 0.02 },
  conventions: { least: 0.06, most: 0.09 },
  entries: { least: 0.05, most: 0.1 },
  helpers: { least: 0.08, most: 0.25 },
  example: { least: 0.05, most: 0.15 },
  rules: { least: 0.4, most: 0.6 },
};
/** The characters that the headings take, with the lines that introduce a part or say what was cut. */
const FRAME = 700;
const MOST_ENTRIES = 8;
/** Less of a diff teaches nothing. */
const SHORTEST_EXAMPLE = 400;

type Part = keyof typeof SHARES;

/** Cuts what was recalled down to `budget` characters. */
export function fitToBudget(found: Recalled, budget: number): Fitted {
  const { example } = found;
  const corrections = found.lessons.filter(isKeptByPerson);
  const taught = found.lessons.filter((lesson) => !isKeptByPerson(lesson));
  const list = <Item>(items: Item[], lineOf: (item: Item) => string) => {
    const sizeOf = (item: Item) => lineOf(item).length + 3;
    return (room: number) => {
      const kept = takeWithin(items, room, sizeOf);
      return { kept, size: kept.reduce((sum, item) => sum + sizeOf(item), 0) };
    };
  };

  const cut = {
    corrections: (room: number) => fitCorrections(corrections, room),
    lessons: list(taught, lineOfLesson),
    files: list(found.files, LINES.file),
    precedents: list(found.precedents, LINES.precedent),
    companions: list(found.companions, LINES.companion),
    conventions: list(found.conventions, LINES.convention),
    entries: list(found.entries.slice(0, MOST_ENTRIES), LINES.entry),
    helpers: list(found.helpers, LINES.helper),
    example(room: number) {
      const fits = example && room >= Math.min(SHORTEST_EXAMPLE, example.text.length);
      const kept = fits ? { ...example, text: startOf(example.text, room) } : undefined;
      return { kept, size: kept?.text.length ?? 0 };
    },
    rules(room: number) {
      const kept = describeRules(found.rules, room);
      return { kept, size: kept.text.length };
    },
  };
  const room = shareRoom(Math.max(budget - FRAME, 0), (part, most) => cut[part](most).size);

  const entries = cut.entries(room.entries).kept;
  const [given, lessons] = [cut.corrections(room.corrections).kept, cut.lessons(room.lessons).kept];
  return {
    lessons: undocumented([...given, ...lessons], entries),
    entries,
    files: cut.files(room.files).kept,
    precedents: cut.precedents(room.precedents).kept,
    companions: cut.companions(room.companions).kept,
    conventions: cut.conventions(room.conventions).kept,
    helpers: cut.helpers(room.helpers).kept,
    example: cut.example(room.example).kept,
    rules: cut.rules(room.rules).kept,
    omitted: {
      entries: found.entries.slice(entries.length),
      corrections: undocumented(corrections.slice(given.length), entries),
      lessons: found.lessons.length - given.length - lessons.length,
    },
  };
}

/** `sizeWithin` says how much a part takes when it is given so much room. */
function shareRoom(budget: number, sizeWithin: (part: Part, room: number) => number): Record<Part, number> {
  const claims = (Object.keys(SHARES) as Part[]).map((part) => {
    const { least, most } = SHARES[part];
    return { part, sure: Math.min(sizeWithin(part, budget * most), budget * least) };
  });
  let spare = claims.reduce((left, { sure }) => left - sure, budget);
  const rooms = claims.map(({ part, sure }) => {
    const room = Math.min(Math.max(sure + spare, budget * SHARES[part].least), budget * SHARES[part].most);
    spare -= sizeWithin(part, room) - sure;
    return [part, room];
  });
  return Object.fromEntries(rooms);
}

function startOf(text: string, room: number): string {
  if (text.length <= room) return text;
  const end = text.lastIndexOf('\n', room);
  return `${text.slice(0, end > room / 2 ? end : room).toWellFormed()}\n[… cut here]`;
}
