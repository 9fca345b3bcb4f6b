import { isDeepStrictEqual } from 'node:util';
import { chooseCoder, type Profile } from '../../agents/profiles/profiles.ts';
import { Problem } from '../../config/problem.ts';
import { DEFAULT_WINDOW } from '../../models/model.ts';
import type { StoredExperiment } from '../../store/shapes/evals/experiment.ts';
import type { Project } from '../project.ts';

/** The Coder that the settings give. Undefined in a shell with no model or key, which may still look at experiments. */
export function usualCoder({ settings, env }: Project): { model: string; profile: Profile } | undefined {
  try {
    const { endpoint, profile } = chooseCoder(settings, env);
    return { model: endpoint.name, profile };
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** Whether the Coder's model would get the same requests under both. Its own window wins over a profile's. */
export function actAlike({ settings, env }: Project, ...profiles: [Profile, Profile]): boolean {
  const [one, other] = profiles.map((profile) => {
    const { editFormat, prompt = '', sampling = {} } = profile;
    const { contextTokens = DEFAULT_WINDOW } = chooseCoder(settings, env, profile).endpoint;
    return { editFormat, prompt, sampling, contextTokens };
  });
  return isDeepStrictEqual(one, other);
}

export function isWinnerInUse(project: Project, { winner, profiles, model }: StoredExperiment): boolean {
  const coder = usualCoder(project);
  return winner !== null && coder?.model === model && actAlike(project, profiles[winner], coder.profile);
}
