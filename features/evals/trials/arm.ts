import { createHash } from 'node:crypto';
import { nameOfAgent } from '../../../agents/outside/agent.ts';
import { variablesFor } from '../../../agents/outside/keys.ts';
import { chooseCoder, chooseModels } from '../../../agents/profiles/profiles.ts';
import { ROLES, withStandInKeys } from '../../../config/models.ts';
import { Settings } from '../../../config/settings.ts';
import { validate } from '../../../config/validation.ts';
import type { Arm, Eval } from '../../../shapes/evals/eval.ts';

type Models = Settings['models'];
type Plain = Record<string, unknown>;

/** The settings with an arm laid over them. They name every model, so `BURNISH_MODEL` has no more to say. */
export function settingsFor(arm: Arm, { settings, env }: { settings: Settings; env: NodeJS.ProcessEnv }): Settings {
  const usual = { ...settings, models: usualModels(settings.models, env) };
  const laid = validate(Settings, merged(usual, arm.settings ?? {}), "The arm's settings");
  const { coder, ...others } = laid.models;
  const chosen = arm.model === undefined ? coder : modelNamed(arm.model, settings.models, laid.models);
  // A key and headers are for the server beside which they are named.
  const moved = arm.baseUrl &&
    arm.baseUrl !== chosen?.baseUrl && {
      baseUrl: arm.baseUrl,
      apiKeyEnv: undefined,
      headers: undefined,
      api: undefined,
    };
  const changes = { ...moved, ...(arm.profile && { profile: arm.profile }) };
  // The judge stays the same from arm to arm, also where it only followed the Coder's setting.
  const judge = usual.models.coder ?? coder;
  const models = { reviewer: judge, memory: judge, ...others, coder: chosen && { ...chosen, ...changes } };
  // An arm that names a model, a server or a profile is about Burnish's own Coder.
  const outside = arm.model || arm.baseUrl || arm.profile ? undefined : laid.coder;
  const profiles = { ...laid.profiles, ...arm.profiles };
  return validate(Settings, { ...laid, coder: outside, models, profiles }, 'The arm');
}

/** Throws what a run with these settings would, such as for a missing key. A fleet's workers have the keys. */
export function coderIn(
  settings: Settings,
  { BURNISH_MODEL: _, ...own }: NodeJS.ProcessEnv,
  { isOnFleet = false } = {},
): Pick<Eval, 'model' | 'profile'> {
  const env = isOnFleet ? withStandInKeys(settings, own) : own;
  if (settings.coder) {
    chooseModels(settings, env);
    if (!isOnFleet) variablesFor(settings.coder, env);
    const hash = createHash('sha256').update(JSON.stringify(settings.coder)).digest('hex').slice(0, 12);
    return { model: nameOfAgent(settings.coder), profile: { name: 'outside', version: 1, hash } };
  }
  const { endpoint, profile } = chooseCoder(settings, env);
  return { model: endpoint.name, profile: { name: profile.name, version: profile.version, hash: profile.hash } };
}

/** Less those that would answer in place of the model under test. */
function usualModels({ fallback: _, escalate: __, ...models }: Models, env: NodeJS.ProcessEnv): Models {
  const name = env.BURNISH_MODEL?.trim();
  const overridden = name ? Object.fromEntries(ROLES.map((role) => [role, { name }])) : {};
  return { ...models, ...overridden };
}

/** A model that the settings know, in any role, keeps its details. Another with no provider is on the Coder's server. */
function modelNamed(name: string, own: Models, { coder }: Models): Models['coder'] {
  const known = [coder, ...Object.values(own)].find((model) => model?.name === name);
  const server = known ?? (coder?.baseUrl && !/^(openai|anthropic):/i.test(name) ? coder : undefined);
  const { contextTokens, price, profile } = known ?? {};
  const { baseUrl, apiKeyEnv, headers, api } = server ?? {};
  return { name, baseUrl, apiKeyEnv, headers, api, contextTokens, price, profile };
}

/** Objects merge key by key. A list, a model with a name of its own, or another agent replaces what was there. */
function merged(under: unknown, over: unknown): unknown {
  if (!isPlain(under) || !isPlain(over) || ['name', 'preset', 'command'].some((key) => key in over)) return over;
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(under[key], value)])),
  };
}

function isPlain(value: unknown): value is Plain {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
