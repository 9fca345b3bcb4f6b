import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packageFile } from '../../config/package-file.ts';
import type { Database } from '../../store/database.ts';
import * as schema from '../../store/schema.ts';
import { inserter } from '../inserter.ts';
import { commitAll } from '../repository.ts';

export const DIFF_LINES = 5000;

/** Adds a run whose one attempt adds DIFF_LINES of Burnish's own source, spread over `files`. Gives its id. */
export function addLargeRun(db: Database, options: { root: string; repositoryId: number; files: number }): string {
  const { root, repositoryId, files } = options;
  const id = `files${files}`;
  const parent = commitAll(root);
  const lines = ownSource();
  const each = DIFF_LINES / files;
  mkdirSync(path.join(root, id));
  for (let file = 0; file < files; file++) {
    writeFileSync(path.join(root, id, `part${file}.ts`), `${lines.slice(file * each, (file + 1) * each).join('\n')}\n`);
  }
  const commit = commitAll(root);

  const insert = inserter(db);
  const prompt = `Add ${DIFF_LINES} lines`;
  const request = { prompt, base: parent, limits: {}, acceptance: [], fingerprint: id };
  insert(schema.runs, { id, repositoryId, status: 'succeeded', commit, ...request });
  insert(schema.attempts, { runId: id, number: 1, round: 1, accepted: true, commit, parent, summary: prompt });
  return id;
}

function ownSource(): string[] {
  const folder = packageFile('graph');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const lines = files.sort().flatMap((file) => readFileSync(path.join(folder, file), 'utf8').split('\n'));
  if (lines.length < DIFF_LINES) throw new Error(`${folder} has fewer than ${DIFF_LINES} lines. Read another folder.`);
  return lines;
}
