import type { Database } from '../../database.ts';
import { alertTable } from './alerts.ts';
import { callTable } from './calls.ts';
import { ticketTable } from './tickets.ts';

export function triageTable(db: Database) {
  return { ...callTable(db), ...alertTable(db), ...ticketTable(db) };
}
