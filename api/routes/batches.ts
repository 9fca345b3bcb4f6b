import { approveMigration, getMigration, listMigrations } from '../../app/batches/migrations.ts';
import { route } from '../route.ts';

export const batchRoutes = [
  route('GET /v1/migrations', listMigrations, {
    scope: 'read',
    summary: 'List migrations, newest first',
    returns: 'One page',
  }),
  route('GET /v1/migrations/{id}', getMigration, {
    scope: 'read',
    summary: 'Get a migration with its batches',
    returns: 'The migration',
  }),
  route('POST /v1/migrations/{id}/approve', approveMigration, {
    summary: "Approve a migration's pilot, and have this server do the rest",
    body: 'What is approved',
    status: 202,
    returns: 'The migration',
    problems: ['conflict'],
  }),
];
