import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import { z } from 'zod';
import { type Lineup, type ModelEndpoint, mapLineup, resolveModels } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import { ProfileSetting } from '../../config/sections/models.ts';
import type { Settings } from '../../config/settings.ts';
import { nearest } from '../../config/validation.ts';
import type { Model } from '../../models/model.ts';
import builtIn from './built-in.json' with { type: 'json' };

/** How Burnish works with one family of models. */
export interface Profile extends ProfileSetting {
  name: string;
  version: number;
  /** Of all that shapes a request. It tells two profiles apart when someone forgot to raise the version. */
  hash: string;
}

export interface ProfiledModel extends Model {
  readonly profile: Profile;
}

const BUILT_IN = z.record(z.string(), ProfileSetting).parse(builtIn);

/** The models of a run, each with its profile, and with the profile's window and price where it has none of its own. */
export function chooseModels(
  settings: Settings,
  env: NodeJS.ProcessEnv,
): Lineup<{ endpoint: ModelEndpoint; profile: Profile }> {
  return mapLineup(resolveModels(settings, env), (endpoint) => {
    const profile = profileFor(endpoint, settings.profiles);
    const { contextTokens = profile.contextTokens, price = profile.price } = endpoint;
    return { endpoint: { ...endpoint, contextTokens, price }, profile };
  });
}

/** The profile that the model names, or else the first that matches it: the team's new ones, then the built-in ones. */
function profileFor(model: ModelEndpoint, own: Settings['profiles']): Profile {
  const names = [...Object.keys(own).filter((name) => !Object.hasOwn(BUILT_IN, name)), ...Object.keys(BUILT_IN)];
  const profiles = names.map((name) => profileNamed(name, own));
  const wanted = model.profile ?? profiles.find((profile) => matches(profile, model.name))?.name ?? 'default';
  const profile = profiles.find(({ name }) => name === wanted);
  if (profile) return profile;
  throw new Problem(
    'invalid',
    `The model ${model.name} names the profile "${wanted}", which does not exist. ` +
      `Did you mean "${nearest(wanted, names)}"? Define new ones under "profiles" in burnish.json.`,
  );
}

export function profileNamed(name: string, own: Settings['profiles']): Profile {
  const { version = 1, match, ...content } = { ...(BUILT_IN[name] ?? BUILT_IN.default), ...own[name] };
  const { editFormat, prompt, contextTokens, sampling } = content;
  const hash = createHash('sha256').update(JSON.stringify([editFormat, prompt, contextTokens, sampling]));
  return { name, version, match, ...content, hash: hash.digest('hex').slice(0, 12) };
}

/** Gateways put the maker before the name, as in anthropic/claude-sonnet-4-5. */
function matches({ match = [] }: Profile, model: string): boolean {
  const isMatch = picomatch(match, { nocase: true });
  return isMatch(model) || isMatch(model.slice(model.lastIndexOf('/') + 1));
}
