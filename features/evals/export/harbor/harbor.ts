// A folder for each task, in version 1.4 of Harbor's task schema.
import { copyFile, link, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { packageFile } from '../../../../config/package-file.ts';
import { ALL_PASS } from '../../../../graph/judge/standard.ts';
import { patchOf } from '../../../../workspace/git/diff.ts';
import { toRelock } from '../../../../workspace/runtime/manifests.ts';
import { type Format, type Job, type Parcel, WORKDIR } from '../format.ts';
import { REWARD_FOLDER, SETUP_SECONDS, type Terms, VERIFIER_FOLDER } from '../verifier/terms.ts';
import { dockerfileOf } from './dockerfile.ts';

const AGENT_SECONDS = 1800;
/** Tests that fail are run again, alone and then all together. */
const MOST_TEST_RUNS = 3;

const TEST_SCRIPT = `#!/bin/bash
# Rewards the work in ${WORKDIR} with 1 or 0. terms.json has the test command, the hidden tests and what they must show.
mkdir -p ${REWARD_FOLDER}
echo 0 > ${REWARD_FOLDER}/reward.txt

tests=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
node=${VERIFIER_FOLDER}/node
[ -x "$node" ] || node=node
reward=0
tar -xzf "$tests/verifier.tgz" -C "$scratch" && cd ${WORKDIR} && "$node" "$scratch/verify.mjs" "$tests" "$scratch" && reward=1

# The code under test may have written a reward of its own.
rm -rf "$scratch" ${REWARD_FOLDER}/reward.json ${REWARD_FOLDER}/reward.txt
echo $reward > ${REWARD_FOLDER}/reward.txt
`;

const SOLVE_SCRIPT = `#!/bin/bash
set -euo pipefail
patch=$(cd "$(dirname "$0")" && pwd)/solution.patch
cd ${WORKDIR}
git apply --whitespace=nowarn "$patch"
`;

export const harbor: Format = {
  isFolder: true,
  paths: (out) => [out],

  async open(job) {
    const { source, scratch, drafts } = job;
    // A link to the installed file would let an edit of the export change Burnish.
    const verifier = path.join(scratch, 'verifier.tgz');
    await copyFile(packageFile('dist', 'verifier.tgz'), verifier);
    const dockerfiles = new Map<string, string>();

    async function add(parcel: Parcel): Promise<void> {
      const { task, prompt, parts, fixed } = parcel;
      // Synthesis changes no manifest, so bases with the same files need the same image.
      const key = task.source === 'synth' ? parcel.paths.join('\0') : task.base;
      const dockerfile = dockerfiles.get(key) ?? (await dockerfileOf(job, parcel));
      dockerfiles.set(key, dockerfile);
      const patch = fixed ? await patchOf(source.repository.git, { from: task.base, to: fixed }) : undefined;
      if (!patch) job.warn('Tasks with no known solution have no solution/solve.sh.');
      if (!task.standard?.ran)
        job.warn("Where a task has no count of its tests, the test command's exit status is believed.");

      const terms = termsOf(job, parcel, patch);
      const written = {
        'instruction.md': `${prompt}\n`,
        'task.toml': configurationOf(job, parcel, terms),
        'environment/Dockerfile': dockerfile,
        'tests/test.sh': TEST_SCRIPT,
        'tests/terms.json': `${JSON.stringify(terms, null, 2)}\n`,
        ...(patch && { 'solution/solve.sh': SOLVE_SCRIPT, 'solution/solution.patch': patch }),
      };
      const at = (...names: string[]) => path.join(drafts[0], task.id, ...names);
      // The verifier has its own copy of the base, since an agent can rewrite the container's.
      const bases = ['environment/base', 'tests/base'];
      for (const folder of [...bases, ...(patch ? ['solution'] : [])]) await mkdir(at(folder), { recursive: true });
      await Promise.all([
        ...Object.entries(written).map(([name, content]) =>
          writeFile(at(name), content, { mode: name.endsWith('.sh') ? 0o755 : 0o644 }),
        ),
        ...bases.flatMap((base) => parts.map((part, i) => share(part, at(base, `${String(i).padStart(2, '0')}.gz`)))),
        share(verifier, at('tests/verifier.tgz')),
      ]);
    }
    return { add };
  },
};

/** Harbor refuses a symbolic link that leaves its task. */
function share(file: string, target: string): Promise<void> {
  return link(file, target).catch(() => copyFile(file, target));
}

function termsOf({ source: { settings }, recipe }: Job, { task, prompt }: Parcel, patch?: Buffer): Terms {
  const { setup, test, variables } = recipe;
  const { source, kind, failToPass, touched, tests, removedTests, standard = ALL_PASS } = task;
  const { timeoutSeconds, frozen } = settings.checks ?? {};
  return {
    commands: { setup: setup && toRelock(setup), test },
    variables,
    frozen,
    // The container may be on a slower machine than the one that timed the tests.
    testSeconds: timeoutSeconds ?? Math.ceil(Math.max(settings.limits.commandSeconds, standard.durationMs / 100)),
    task: { source, kind, prompt, failToPass, touched, standard, removedTests, tests },
    reference: patch?.toString('base64'),
  };
}

function configurationOf({ recipe }: Job, { task }: Parcel, { testSeconds }: Terms): string {
  const { id, source, kind, split, failToPass } = task;
  const configuration = {
    schema_version: '1.4',
    task: { name: `${recipe.repo}-${id}` },
    metadata: { repo: recipe.repo, source, ...(kind && { kind }), split, failing_tests: failToPass.length },
    agent: { timeout_sec: AGENT_SECONDS },
    verifier: { timeout_sec: SETUP_SECONDS + MOST_TEST_RUNS * testSeconds },
    environment: { build_timeout_sec: 2 * SETUP_SECONDS, workdir: WORKDIR },
  };
  return `${toToml(configuration).trimEnd()}\n`;
}
