// What came of people's corrections: the slips that they stopped, and the times that they had to be repeated.
import { and, asc, desc, eq, inArray, sql } from 'drizzle-orm';
import { groupBy } from '../../config/group-by.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import type { CorrectionTotals, Slip } from '../../shapes/learning/correction.ts';
import { REQUEST_START } from '../../shapes/learning/lesson.ts';
import type { Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { type PageQuery, toPage } from '../page.ts';
import { attempts, lessons, rewards, runs } from '../schema.ts';
import { REWARD_OF_ATTEMPT } from './expressions.ts';
import { lessonRows, toStored } from './lessons/rows.ts';

type Row = typeof lessons.$inferSelect;

export function correctionTable(db: Database) {
  return {
    /** Newest first. The totals are of all pages. */
    async list(query: PageQuery) {
      const slips = slipsByLesson(db, query.repositoryIds);
      const all = [...wordingsByCorrection(db, query.repositoryIds)].map(([{ id, seq, citations }, wordings]) => ({
        id,
        seq,
        stopped: slipsOf(wordings, slips).length,
        repeated: citations.filter(({ repeat }) => repeat).length,
      }));
      const totals: CorrectionTotals = {
        given: all.length,
        stopped: all.reduce((sum, { stopped }) => sum + stopped, 0),
        repeated: all.reduce((sum, { repeated }) => sum + repeated, 0),
      };

      const rest = all.filter(({ seq }) => !query.cursor || seq < Number(query.cursor)).sort((a, b) => b.seq - a.seq);
      const page = toPage(rest, query);
      const counts = new Map(page.items.map(({ id, ...figures }) => [id, figures]));
      const items = lessonRows(db, isOneOf(lessons.id, counts.keys())).map((row) => {
        const { seq: _, ...lesson } = toStored(row);
        return { ...lesson, stopped: 0, repeated: 0, ...counts.get(row.id) };
      });
      return { totals, items, nextCursor: page.nextCursor };
    },

    attemptsNamingLessons: async (repositoryId: number) => attemptsNamingLessons(db, [repositoryId]),

    /** Newest first. The lesson need not be a correction. */
    async slips(id: string, repositoryId: number): Promise<Slip[]> {
      const correction = [...wordingsByCorrection(db, [repositoryId])].find(([latest]) => latest.id === id);
      return slipsOf(correction?.[1] ?? [{ id }], slipsByLesson(db, [repositoryId]));
    },
  };
}

/** An edit makes a new lesson, but no new correction. So each is keyed by its latest wording, and has all, oldest first. */
function wordingsByCorrection(db: Database, repositoryIds: number[]): Map<Row, Row[]> {
  const byPeople = and(inArray(lessons.repositoryId, repositoryIds), inArray(lessons.source, ['person', 'correction']));
  const rows = db.select().from(lessons).where(byPeople).orderBy(asc(lessons.seq)).all().filter(hasStood);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const latestOf = (row: Row): Row => {
    const edited = row.retiredBecause === 'person' && row.replacedBy && byId.get(row.replacedBy);
    return edited ? latestOf(edited) : row;
  };
  return groupBy(rows, latestOf);
}

/** A lesson that was offered for learnings.md, and declined there, was in force until then. */
function hasStood({ status, retiredBecause, proposedAt }: Row): boolean {
  return status !== 'proposed' && (retiredBecause !== 'declined' || proposedAt !== null);
}

function slipsOf(wordings: { id: string }[], byLesson: Map<string, Map<string, Slip>>): Slip[] {
  const byRun = new Map(wordings.toReversed().flatMap(({ id }) => [...(byLesson.get(id) ?? [])]));
  return [...byRun.values()].sort((a, b) => b.at.localeCompare(a.at));
}

/** By lesson, and then by run. An eval's runs are in a copy of the repository, and so are not among them. */
function slipsByLesson(db: Database, repositoryIds: number[]): Map<string, Map<string, Slip>> {
  const byLesson = new Map<string, Map<string, Slip>>();
  const rows = attemptsNamingLessons(db, repositoryIds);
  for (const [runId, ofRun] of groupBy(rows, (row) => row.runId)) {
    // What the Reviewer let through in the end has reached a person after all.
    const letThrough = ofRun.flatMap(({ accepted, review }) => (accepted && review?.dismissedViolations) || []);
    const isLetThrough = ({ lessonId, file }: Objection) =>
      letThrough.some(({ violation }) => violation.lessonId === lessonId && violation.file === file);

    for (const { accepted, violations, review, ...attempt } of ofRun) {
      const objections = accepted ? [] : objectionsTo({ violations, review }).filter((one) => !isLetThrough(one));
      for (const [lessonId, found] of groupBy(objections, (one) => one.lessonId)) {
        const byGuard = found.filter(({ isGuard }) => isGuard);
        const places = (byGuard.length > 0 ? byGuard : found).map(({ file, line }) => ({ file, line }));
        const slip: Slip = { ...attempt, stoppedBy: byGuard.length > 0 ? 'guard' : 'reviewer', places };
        byLesson.set(lessonId, (byLesson.get(lessonId) ?? new Map()).set(runId, slip));
      }
    }
  }
  return byLesson;
}

interface Objection {
  lessonId: string;
  file: string;
  line?: number;
  isGuard: boolean;
}

function objectionsTo({ violations, review }: Pick<Attempt, 'violations' | 'review'>): Objection[] {
  const comments = review && !review.approved ? review.comments : [];
  return [
    ...violations.map((violation) => ({ ...violation, isGuard: true })),
    ...comments.flatMap(({ lessonId, ...comment }) => (lessonId ? [{ ...comment, lessonId, isGuard: false }] : [])),
  ];
}

/** Those that have their verdict. A run's last comes first, so that an earlier one's slip takes its place. */
function attemptsNamingLessons(db: Database, repositoryIds: number[]) {
  const namesLesson = sql`(${attempts.violations} != '[]' or instr(${attempts.review}, '"lessonId"') > 0)`;
  return db
    .select({
      runId: attempts.runId,
      request: sql<string>`substr(${runs.prompt}, 1, ${REQUEST_START})`,
      attempt: attempts.number,
      commit: attempts.commit,
      at: attempts.createdAt,
      accepted: attempts.accepted,
      violations: attempts.violations,
      review: attempts.review,
    })
    .from(attempts)
    .innerJoin(rewards, REWARD_OF_ATTEMPT)
    .innerJoin(runs, eq(runs.id, attempts.runId))
    .where(and(inArray(runs.repositoryId, repositoryIds), namesLesson))
    .orderBy(desc(attempts.number))
    .all();
}
