import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { requireHomeOutside, targetOf } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import { openMemory } from '../../memory/memory.ts';
import { qdrantIn } from '../../memory/vectors/open.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { defineOperation } from '../operation.ts';
import { diagnoseCoder, examineMcpServers, examineModels } from './agents.ts';
import { diagnoseChecks, diagnoseSandbox } from './checks.ts';
import { examineDelivery } from './delivery.ts';
import { type Diagnosis, examine, Finding } from './finding.ts';
import { examineFleet } from './fleet.ts';

export const examineSetup = defineOperation({
  name: 'examineSetup',
  input: z.object({}),
  output: z.array(Finding),
  async run(_, scope) {
    const git = await examine('git', gitVersion);
    const project = await scope.project();
    const { findings, excuse } = await examineFleet(project);
    return [
      git,
      await examine('data', async () => {
        await requireHomeOutside(project);
        return scope.store.home;
      }),
      await examine('repository', () => target(project)),
      excuse(await examine('checks', () => diagnoseChecks(project))),
      ...(project.settings.coder ? [excuse(await examine('coder', () => diagnoseCoder(project)))] : []),
      ...(await examineModels(project)).map(excuse),
      await examine('vectors', () => vectors(project)),
      await examine('embedders', () => embedders(project)),
      excuse(await examine('sandbox', () => diagnoseSandbox(project))),
      ...(await examineMcpServers(project)).map(excuse),
      ...(await examineDelivery(project)),
      ...findings,
    ];
  },
});

async function gitVersion(): Promise<Diagnosis> {
  const version = (await gitIn('.').text(['version'])).replace('git version ', '');
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major * 1000 + minor < 2031)
    throw new Problem('unavailable', `${version} is too old. Install git 2.31 or later.`);
  return version;
}

async function target(project: Project): Promise<Diagnosis> {
  const { repository } = project;
  const name = await targetOf(project);
  const tip = await findCommit(repository.git, name);
  if (!tip)
    throw new Problem('invalid', `The target "${name}" is not here. Fetch it, or correct "target" in burnish.json.`);
  return `${repository.root}; runs start from ${name} (${tip.slice(0, 7)})`;
}

async function vectors({ env }: Project): Promise<Diagnosis> {
  const qdrant = qdrantIn(env);
  return qdrant
    ? (await import('../../memory/vectors/qdrant/qdrant.ts')).checkQdrant(qdrant)
    : 'in SQLite; set QDRANT_URL to use Qdrant';
}

async function embedders(project: Project): Promise<Diagnosis> {
  await openMemory(project);
  const { duplicates, search } = project.settings.embedders;
  return `${duplicates.name} for duplicates, ${search.name} for search`;
}
