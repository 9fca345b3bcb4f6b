import { Problem } from '../../config/problem.ts';

export interface Finding {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}

export type Diagnosis = string | { warning: string };

export async function examine(name: string, diagnose: () => Promise<Diagnosis>): Promise<Finding> {
  try {
    const diagnosis = await diagnose();
    return typeof diagnosis === 'string'
      ? { name, status: 'ok', detail: diagnosis }
      : { name, status: 'warn', detail: diagnosis.warning };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { name, status: 'fail', detail: error.message };
  }
}
