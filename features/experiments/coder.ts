import { isDeepStrictEqual } from 'node:util';
import { chooseCoder, type Profile } from '../../agents/profiles/profiles.ts';
import { forNaming } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import type { Project } from '../../jobs/project.ts';
import { contextTokensOf } from '../../models/catalogue.ts';
import type { StoredExperiment } from '../../shapes/evals/experiment.ts';

/** The Coder that the settings give. Undefined in a shell with no model or key, which may still look at experiments. */
export function usualCoder({ settings, env }: Project): { model: string; profile: Profile } | undefined {
  try {
    const { endpoint, profile } = chooseCoder(settings, forNaming({ settings, env }));
    return { model: endpoint.name, profile };
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** Whether the Coder's model would get the same requests under both. Its own window wins over a profile's. */
export async function actAlike({ settings, env }: Project, ...profiles: [Profile, Profile]): Promise<boolean> {
  const [one, other] = await Promise.all(
    profiles.map(async (profile) => {
      const { editFormat, prompt = '', sampling = {} } = profile;
      const contextTokens = await contextTokensOf(
        chooseCoder(settings, forNaming({ settings, env }), profile).endpoint,
      );
      return { editFormat, prompt, sampling, contextTokens };
    }),
  );
  return isDeepStrictEqual(one, other);
}

export async function isWinnerInUse(project: Project, { winner, profiles, model }: StoredExperiment): Promise<boolean> {
  const coder = usualCoder(project);
  return winner !== null && coder?.model === model && actAlike(project, profiles[winner], coder.profile);
}
