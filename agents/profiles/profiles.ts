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

/**
 * The models of a run, each with its profile, and with the profile's window and price where it has none of its own.
 * An experiment's `arm` stands in for the Coder's profile, but not for its price: the same model costs the same.
 */
export function chooseModels(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  arm?: Profile,
): Lineup<{ endpoint: ModelEndpoint; profile: Profile }> {
  const endpoints = resolveModels(settings, env);
  return mapLineup(endpoints, (endpoint) => {
    const usual = profileFor(endpoint, settings.profiles);
    const profile = arm && endpoint === endpoints.coder ? arm : usual;
    const { contextTokens = profile.contextTokens, price = usual.price } = endpoint;
    return { endpoint: { ...endpoint, contextTokens, price }, profile };
  });
}

/** The model and profile of Burnish's own Coder. */
export function chooseCoder(settings: Settings, env: NodeJS.ProcessEnv, arm?: Profile) {
  const { coder } = chooseModels(settings, env, arm);
  if (coder) return coder;
  throw new Problem(
    'conflict',
    `Profiles shape Burnish's own Coder, and "coder" in burnish.json names another agent. Compare agents by evals.`,
  );
}

/** The team's new ones, then the built-in ones. */
export function allProfiles(own: Settings['profiles']): Profile[] {
  const names = [...Object.keys(own).filter((name) => !Object.hasOwn(BUILT_IN, name)), ...Object.keys(BUILT_IN)];
  return names.map((name) => profileNamed(name, own));
}

/** `subject` begins the error, and says who asked for the name. */
export function requireProfile(wanted: string, own: Settings['profiles'], subject: string): Profile {
  const names = allProfiles(own).map(({ name }) => name);
  if (names.includes(wanted)) return profileNamed(wanted, own);
  throw new Problem(
    'invalid',
    `${subject} names the profile "${wanted}", which does not exist. ` +
      `Did you mean "${nearest(wanted, names)}"? Define new ones under "profiles" in burnish.json.`,
  );
}

/** The profile that the model names, or else the first that matches it. */
function profileFor(model: ModelEndpoint, own: Settings['profiles']): Profile {
  const wanted = model.profile ?? allProfiles(own).find((profile) => matches(profile, model.name))?.name ?? 'default';
  return requireProfile(wanted, own, `The model ${model.name}`);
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
