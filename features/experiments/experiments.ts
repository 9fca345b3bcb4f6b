import { allProfiles, chooseCoder, type Profile, requireProfile } from '../../agents/profiles/profiles.ts';
import { forNaming } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import type { Project } from '../../jobs/project.ts';
import { contextTokensOf } from '../../models/catalogue.ts';
import { summarise } from '../../rewards/experiments/wording.ts';
import { ARMS, type Evidence, type Experiment, type StoredExperiment } from '../../shapes/evals/experiment.ts';
import type { Promotion } from '../../shapes/evals/proposal.ts';
import { promoteProfile } from '../evals/promotions.ts';
import { actAlike, isWinnerInUse, usualCoder } from './coder.ts';
import { reviewExperiment } from './live.ts';

export async function startExperiment(
  project: Project,
  arms: { control?: string; challenger: string },
): Promise<Experiment> {
  const { store, repository, settings } = project;
  const coder = chooseCoder(settings, forNaming(project));
  const named = (name: string) => requireProfile(name, settings.profiles, 'The experiment');
  const control = arms.control ? named(arms.control) : coder.profile;
  const challenger = named(arms.challenger);
  await requireDifferent(project, control, challenger);

  // One whose winner has been adopted since anyone looked ends here, and is not in the way.
  const live = await store.experiments.live(repository.id);
  if (live) await reviewExperiment(project, live);
  const profiles = { control, challenger };
  return reportOn(project, await store.experiments.start(repository.id, { model: coder.endpoint.name, profiles }));
}

async function requireDifferent(project: Project, control: Profile, challenger: Profile): Promise<void> {
  if (control.name === challenger.name) {
    throw new Problem(
      'invalid',
      `Both arms would be "${control.name}". Name two profiles: burnish experiment start CONTROL CHALLENGER`,
    );
  }
  if (!(await actAlike(project, control, challenger))) return;
  throw new Problem(
    'invalid',
    `"${control.name}" and "${challenger.name}" send the Coder's model the same requests, so there is nothing to compare. ` +
      'Give one another prompt, editFormat, sampling or contextTokens in burnish.json.',
  );
}

/** An experiment with its evidence. A winner that is shown has been acted on. */
export async function reportOn(project: Project, stored: StoredExperiment): Promise<Experiment> {
  const { experiment, evidence } = await reviewExperiment(project, stored);
  return {
    ...experiment,
    evidence,
    summary: summarise(evidence, experiment),
    next: await nextStep(project, experiment, evidence),
    warnings: experiment.status === 'ended' ? [] : changesSinceStart(project, experiment),
  };
}

/** Runs that have an arm keep it. To stop one that has ended changes nothing. */
export async function stopExperiment(project: Project, stored: StoredExperiment): Promise<Experiment> {
  const { experiment, evidence } = await reviewExperiment(project, stored);
  const reason = `Stopped on request. ${summarise(evidence, experiment)}`;
  return reportOn(project, await project.store.experiments.end(experiment.id, reason));
}

/** Whether the outcomes that have come in since the decision speak against it. */
function isInDoubt({ winner }: StoredExperiment, evidence: Evidence): boolean {
  return evidence.conclusion === 'measures disagree' || (evidence.winner ?? winner) !== winner;
}

async function nextStep(project: Project, experiment: StoredExperiment, evidence: Evidence): Promise<string> {
  const { id, status, winner, profiles } = experiment;
  if (status === 'running') {
    return 'Send requests as usual. A clearly worse arm stops by itself; `burnish experiment stop` ends it sooner.';
  }
  const routing = `New requests get ${status === 'decided' ? 'the winner' : "the Coder's own profile"}.`;
  if (!winner) return routing;
  if (isInDoubt(experiment, evidence)) {
    const advice = status === 'decided' ? 'Run `burnish experiment stop`, and start another' : 'Start another';
    return `${routing} Later outcomes speak against the decision. ${advice} to settle it.`;
  }
  if (await isWinnerInUse(project, experiment))
    return `Nothing is left to do: the Coder has "${profiles[winner].name}".`;
  const goBack = status === 'decided' ? ", or go back to the Coder's own with `burnish experiment stop`" : '';
  return `${routing} Keep "${profiles[winner].name}" with \`burnish experiment promote ${id}\`${goBack}.`;
}

function changesSinceStart(project: Project, { profiles, model }: StoredExperiment): string[] {
  const current = allProfiles(project.settings.profiles);
  const warnings = ARMS.map((arm) => profiles[arm])
    .filter(({ name, hash }) => current.find((profile) => profile.name === name)?.hash !== hash)
    .map(
      ({ name }) =>
        `"${name}" has been edited or removed since the start. Its arm still runs it as it was; to use the edit, stop this experiment.`,
    );
  const coder = usualCoder(project);
  if (coder && coder.model !== model) {
    warnings.push(`The Coder's model here is ${coder.model}. Only requests for ${model} join this experiment.`);
  }
  return warnings;
}

/** Writes the winner, as it was measured, over the Coder's own profile, and ends the experiment. */
export async function promoteWinner(project: Project, stored: StoredExperiment): Promise<Promotion> {
  const { experiment, evidence } = await reviewExperiment(project, stored);
  const { id, model, profiles, winner, reason } = experiment;
  const { endpoint, profile: present } = chooseCoder(project.settings, forNaming(project));
  const refusal = (why: string) => new Problem('conflict', `Experiment ${id} has nothing to promote. ${why}`);

  if (!winner || isInDoubt(experiment, evidence)) throw refusal(summarise(evidence, experiment));
  if (endpoint.name !== model) throw refusal(`It measured ${model}, and the Coder's model here is ${endpoint.name}.`);
  if (await isWinnerInUse(project, experiment)) throw refusal("The Coder has the winner's settings already.");

  // What the winner leaves out must be spelled out where the present profile would fill it in.
  const {
    editFormat,
    sampling,
    prompt = present.prompt && '',
    contextTokens = present.contextTokens && (await contextTokensOf({ ...endpoint, contextTokens: undefined })),
  } = profiles[winner];
  const promotion = await promoteProfile(project, {
    source: 'experiment',
    sourceId: id,
    evidence: reason ?? '',
    profile: Object.values(profiles).find(({ name }) => name === present.name) ?? present,
    setting: { editFormat, prompt, contextTokens, sampling },
  });
  await project.store.experiments.end(id);
  return promotion;
}
