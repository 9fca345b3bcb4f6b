// The test runs of a synthesis, in this process or on the fleet. The plan, the ledger and the commits stay with the asker.
import { homedir } from 'node:os';
import type { Errand, Site } from '../../../jobs/fleet/ask.ts';
import type { CheckResult, Failure } from '../../../shapes/check.ts';
import type { Miss } from '../../../shapes/evals/suite.ts';
import { type Controls, closeLabs, inLab, type LabKey } from './lab.ts';
import { createProver, type Measure, requireUsable } from './prove.ts';
import { type Probed, runProbed, type Sightings } from './reach.ts';
import type { Runner } from './runner.ts';
import { withTexts } from './sources.ts';

/** The whole suite on the code as it is. */
export const ORIGINAL_RUN: Errand<{ lab: LabKey }, CheckResult> = {
  name: 'synth-original',
  kind: 'proof',
  run: ({ lab }, site) => inLab(lab, site, runOriginal),
  close: closeLabs,
};

export const PROBED_RUN: Errand<{ lab: LabKey; probed: Probed }, Sightings> = {
  name: 'synth-reach',
  kind: 'proof',
  run: ({ lab, probed }, site) => inWarmLab(lab, site, (runner) => runProbed(runner, probed)),
};

export interface Fault {
  lab: LabKey;
  measure: Measure;
  /** The broken code: as a tree of the asker's, and as the files in which that differs from the original. */
  tree: string;
  texts: [path: string, text: string][];
  reachers: string[];
  /** Those of a first run, if this one is to tell which of them come again. */
  failures?: Failure[];
}

/** `folders` are those of the machine that ran the tests, which a failure's message may name. */
export const FAULT_RUN: Errand<Fault, { verdict: Failure[] | Miss; folders: string[] }> = {
  name: 'synth-fault',
  kind: 'proof',
  async run({ lab, measure, texts, failures, ...fault }, site) {
    const { cache, repository } = site.project;
    const tree = repository.mirror ? await withTexts(repository.git, lab.tree, new Map(texts)) : fault.tree;
    const reachers = new Set(fault.reachers);
    const verdict = await inWarmLab(lab, site, (runner, controls) => {
      const prover = createProver(runner, { original: lab.tree, measure, controls });
      return failures ? prover.steadyAmong(tree, failures, reachers) : prover.firstFailures(tree, reachers);
    });
    return { verdict, folders: [cache.home, repository.root, homedir()] };
  },
};

async function runOriginal(runner: Runner): Promise<CheckResult> {
  const run = await runner.runOriginal();
  requireUsable(run);
  return run;
}

/** The time limits were measured with warm caches. */
function inWarmLab<T>(lab: LabKey, site: Site, work: (runner: Runner, controls: Controls) => Promise<T>): Promise<T> {
  return inLab(lab, site, async (runner, controls) => {
    if (runner.firstMs() === undefined) await runOriginal(runner);
    return work(runner, controls);
  });
}
