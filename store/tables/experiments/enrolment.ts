import { eq, sql } from 'drizzle-orm';
import { onceEach } from '../../../config/once-each.ts';
import type { Enrolment } from '../../../shapes/evals/experiment.ts';
import type { Database } from '../../database.ts';
import { enrolments, experiments } from '../../schema.ts';

const enrolmentByRun = onceEach((db: Database) =>
  db
    .select({ id: experiments.id, profiles: experiments.profiles, arm: enrolments.arm, drawn: enrolments.drawn })
    .from(enrolments)
    .innerJoin(experiments, eq(experiments.id, enrolments.experimentId))
    .where(eq(enrolments.runId, sql.placeholder('runId')))
    .prepare(),
);

export function enrolmentOf(db: Database, runId: string): Enrolment | null {
  const row = enrolmentByRun(db).get({ runId });
  return row ? { id: row.id, arm: row.arm, profile: row.profiles[row.arm].name, drawn: row.drawn } : null;
}
