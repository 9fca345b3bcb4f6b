// Which of the coordinator's variables a worker is given, and how they meet its own.
import { PROVIDERS } from '../../../config/models.ts';
import { configuredKey, secretsInVariables } from '../../../config/secrets/known.ts';
import { maskFromNowOn } from '../../../config/secrets/scrub.ts';
import type { Settings } from '../../../config/settings.ts';
import { variablesIn } from '../../../config/variables.ts';
import { commandEnvironment } from '../../../workspace/shell/environment.ts';

export interface SentVariables {
  /** These overrule a worker's own, so that a job goes the same way on each. */
  fixed: Record<string, string>;
  /** For a worker that does not set them. */
  defaults: Record<string, string>;
}

/** The fleet's own credentials, which no setting can ask for. */
const OF_THE_FLEET = ['BURNISH_TOKEN', 'BURNISH_REDIS_URL'];
const masked = new Set<string>();

export function variablesToSend(settings: Settings, env: NodeJS.ProcessEnv): SentVariables {
  const models = [...Object.values(settings.models), ...Object.values(settings.embedders)];
  const addresses = Object.values(PROVIDERS).map(({ urlEnv }) => urlEnv);
  const kept = new Set([
    ...OF_THE_FLEET,
    ...addresses,
    ...Object.values(PROVIDERS).flatMap(({ keyEnv, accountEnv }) => [keyEnv, ...Object.values(accountEnv)]),
    ...models.flatMap(({ apiKeyEnv = '', headers = {} }) => [apiKeyEnv, ...variablesIn(headers)]),
    ...(settings.coder?.env ?? []),
  ]);
  const named = variablesIn([settings.checks?.env, settings.mcpServers]).filter((name) => !kept.has(name));
  // Such as HTTPS_PROXY and PATH, which describe one machine. Its paths are of no use on another.
  const ofMachine = commandEnvironment(env);
  const portable = named.filter((name) => name in ofMachine && !env[name]?.startsWith('/'));
  const valuesOf = (names: string[]) =>
    Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
  return {
    fixed: valuesOf([...named.filter((name) => !(name in ofMachine)), 'BURNISH_MODEL']),
    defaults: valuesOf([...addresses, ...portable]),
  };
}

/** The environment of a job on a worker whose own is `own`. */
export function environmentOf(
  { settings, variables }: { settings: Settings; variables: SentVariables },
  own: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const env = { ...own, ...variables.fixed };
  for (const [name, value] of Object.entries(variables.defaults)) env[name] = env[name]?.trim() || value;

  // A worker's choice of model counts only where the coordinator has made none.
  const isChosen = settings.models.coder ?? (settings.coder && settings.models.reviewer);
  if (!variables.fixed.BURNISH_MODEL?.trim()) env.BURNISH_MODEL = isChosen ? undefined : own.BURNISH_MODEL;

  for (const name of OF_THE_FLEET) mask(name, own[name]);
  const entries = Object.entries(env).filter(([name, value]) => value !== undefined && !OF_THE_FLEET.includes(name));
  return Object.fromEntries(entries);
}

/** No scrubber would learn of it from a job's environment. */
export function mask(name: string, value: string | undefined): void {
  if (!value || masked.has(value)) return;
  masked.add(value);
  const secrets = name === 'BURNISH_TOKEN' ? configuredKey(value) : secretsInVariables({ [name]: value });
  for (const secret of secrets) maskFromNowOn(secret, Number.POSITIVE_INFINITY);
}
