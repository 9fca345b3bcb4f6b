// A job gets these variables from the coordinator. A command that set them otherwise would silently get another model.

import { hash } from 'node:crypto';
import path from 'node:path';
import { PROVIDERS } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import { readTextFile, writeWhole } from '../../config/text-file.ts';
import type { Host } from '../project.ts';

const NAMES = ['BURNISH_MODEL', ...Object.values(PROVIDERS).map(({ urlEnv }) => urlEnv)];

const fileOf = ({ store }: Host) => path.join(store.home, 'fleet-models.json');

/** Of those that are set. A URL may hold a password. */
function digestsOf({ env }: Host): [name: string, digest: string][] {
  return NAMES.flatMap((name) => {
    const value = env[name]?.trim();
    return value ? [[name, hash('sha256', value)]] : [];
  });
}

export function noteModels(coordinator: Host): Promise<void> {
  return writeWhole(fileOf(coordinator), JSON.stringify(Object.fromEntries(digestsOf(coordinator))));
}

export async function requireSameModels(host: Host): Promise<void> {
  const noted: Record<string, string> = JSON.parse((await readTextFile(fileOf(host))) ?? '{}');
  const [name] = digestsOf(host).find(([name, digest]) => noted[name] !== digest) ?? [];
  if (!name) return;
  throw new Problem(
    'invalid',
    `${name} is not as the coordinator has it, and workers would not use yours. Unset it, and name the model in ` +
      'burnish.json or with --model and --base-url. Or unset BURNISH_REDIS_URL, to do the work here.',
  );
}
