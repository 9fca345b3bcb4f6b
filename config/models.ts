import { Problem } from './problem.ts';
import type { ModelSetting, Price, Settings } from './settings.ts';
import { fillVariables, variablesIn } from './variables.ts';

/** The roles that have a model in every run of Burnish's own Coder. */
export const ROLES = ['coder', 'reviewer', 'memory'] as const;
export const ALL_ROLES = [...ROLES, 'planner', 'subagent'] as const;
export type Role = (typeof ALL_ROLES)[number];

/** One `T` for each key of the `models` setting that is in use. */
export type Lineup<T> = Partial<Record<keyof Settings['models'], T>>;

export const PROVIDERS = {
  openai: {
    keyEnv: 'OPENAI_API_KEY',
    urlEnv: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    accountEnv: { 'openai-organization': 'OPENAI_ORG_ID', 'openai-project': 'OPENAI_PROJECT_ID' },
  },
  anthropic: {
    keyEnv: 'ANTHROPIC_API_KEY',
    urlEnv: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    accountEnv: { 'anthropic-workspace-id': 'ANTHROPIC_WORKSPACE_ID' },
  },
};
type Provider = keyof typeof PROVIDERS;

/** Everything needed to call one model. */
export interface ModelEndpoint {
  provider: Provider;
  name: string;
  baseUrl: string;
  apiKey?: string;
  /** Where the key comes from, for error messages. */
  apiKeyEnv?: string;
  /** Those of the settings, and those that name the account. */
  headers?: Record<string, string>;
  /** Set only when the settings choose it. */
  api?: ModelSetting['api'];
  contextTokens?: number;
  price?: Price;
  /** The profile that the settings choose for it. */
  profile?: string;
}

export function mapLineup<From, To>(lineup: Lineup<From>, convert: (from: From) => To): Lineup<To> {
  return Object.fromEntries(Object.entries(lineup).flatMap(([key, from]) => (from ? [[key, convert(from)]] : [])));
}

/**
 * `BURNISH_MODEL` overrides the settings of `ROLES`; one of those that names no model uses the Coder's.
 * Another agent as the Coder needs none. The Memory agent then uses the Reviewer's, if there is one.
 */
export function resolveModels({ models, coder: outside }: Settings, env: NodeJS.ProcessEnv): Lineup<ModelEndpoint> {
  const override = env.BURNISH_MODEL?.trim();
  const settingOf = (role: (typeof ROLES)[number]) => (override ? { name: override } : (models[role] ?? models.coder));
  const settings: Lineup<ModelSetting> = {
    coder: outside ? undefined : requireModel(settingOf('coder')),
    reviewer: settingOf('reviewer'),
    memory: settingOf('memory') ?? models.reviewer,
    planner: models.planner,
    escalate: outside ? undefined : models.escalate,
    fallback: models.fallback,
  };
  return mapLineup(settings, (setting) => resolveEndpoint(setting, env));
}

/** Lets the models be named where only a fleet's workers have their keys. It must never be used to call one. */
export function withStandInKeys({ models }: Settings, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = [
    ...Object.values(PROVIDERS).map(({ keyEnv }) => keyEnv),
    ...Object.values(models).flatMap((model) => [model?.apiKeyEnv ?? [], variablesIn(model?.headers ?? {})].flat()),
  ];
  return { ...env, ...Object.fromEntries(names.map((name) => [name, 'on-the-workers'])) };
}

/** The environment in which to learn a model's name, profile and window. */
export function forNaming({ settings, env }: { settings: Settings; env: NodeJS.ProcessEnv }): NodeJS.ProcessEnv {
  return env.BURNISH_REDIS_URL?.trim() ? withStandInKeys(settings, env) : env;
}

/** For work that is left out when there is none. */
export function hasMemoryModel(settings: Settings, env: NodeJS.ProcessEnv): boolean {
  try {
    return resolveModels(settings, env).memory !== undefined;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}

export function requireModel<T>(model: T | undefined): T {
  if (model) return model;
  throw new Problem(
    'unavailable',
    'No model is set. Set BURNISH_MODEL to openai:NAME (with OPENAI_API_KEY, or OPENAI_BASE_URL for a local ' +
      'server) or to anthropic:NAME (with ANTHROPIC_API_KEY), or name one under "models" in burnish.json.',
  );
}

export function resolveEndpoint(setting: ModelSetting, env: NodeJS.ProcessEnv): ModelEndpoint {
  const { provider, name } = splitName(setting, env);
  const defaults = PROVIDERS[provider];
  const ownUrl = setting.baseUrl ?? env[defaults.urlEnv]?.trim();
  if (ownUrl) requireUrl(ownUrl, setting.baseUrl ? `The baseUrl of ${setting.name}` : defaults.urlEnv);

  // A server named in the settings gets only the key named beside it, never the hosted provider's.
  const apiKeyEnv = setting.apiKeyEnv ?? (setting.baseUrl ? undefined : defaults.keyEnv);
  const apiKey = (apiKeyEnv && env[apiKeyEnv]?.trim()) || undefined;
  if (!apiKey && (setting.apiKeyEnv || !ownUrl)) {
    throw new Problem('unavailable', `The model ${setting.name} needs a key. Set ${apiKeyEnv} in the environment.`);
  }

  const baseUrl = (ownUrl || defaults.url).replace(/\/+$/, '');
  const { api, contextTokens, price, profile } = setting;
  if (api && provider === 'anthropic') {
    throw new Problem('unavailable', `"api" chooses among OpenAI's APIs. Remove it from ${setting.name}.`);
  }
  const isAccountsOwn = provider === 'openai' ? isAtOpenAi(baseUrl) : apiKeyEnv === defaults.keyEnv;
  const headers = { ...(isAccountsOwn && accountHeaders(provider, env)), ...headersOf(setting, env) };
  return { provider, name, baseUrl, apiKey, apiKeyEnv, headers, api, contextTokens, price, profile };
}

export function isAtOpenAi(baseUrl: string): boolean {
  return /^([\w-]+\.)?api\.openai\.com$/.test(new URL(baseUrl).hostname);
}

function accountHeaders(provider: Provider, env: NodeJS.ProcessEnv): Record<string, string> {
  const values = Object.entries(PROVIDERS[provider].accountEnv).map(([header, name]) => [header, env[name]?.trim()]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

function headersOf({ name, headers = {} }: ModelSetting, env: NodeJS.ProcessEnv): Record<string, string> {
  const filled = fillVariables(headers, env, `A header of ${name}`);
  return Object.fromEntries(Object.entries(filled).map(([header, value]) => [header.toLowerCase(), value.trim()]));
}

function requireUrl(url: string, source: string): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Problem('unavailable', `${source} is not a URL. Write it in full, like http://localhost:11434/v1.`);
  }
  const { username, password } = new URL(url);
  if (username || password) {
    throw new Problem('unavailable', `${source} holds a user or a password, which cannot be sent. Use a key instead.`);
  }
}

function isProvider(name: string): name is Provider {
  return Object.hasOwn(PROVIDERS, name);
}

function splitName(setting: ModelSetting, env: NodeJS.ProcessEnv): { provider: Provider; name: string } {
  const [, prefix = '', name] = /^(\w+):(.+)$/.exec(setting.name) ?? [];
  const provider = prefix.toLowerCase();
  if (name && isProvider(provider)) return { provider, name: name.trim() };
  if (setting.baseUrl || env.OPENAI_BASE_URL?.trim()) return { provider: 'openai', name: setting.name };
  throw new Problem(
    'unavailable',
    `The model "${setting.name}" names no provider. Write ${Object.keys(PROVIDERS).join(':NAME or ')}:NAME. ` +
      'For any other OpenAI-compatible server, also set OPENAI_BASE_URL.',
  );
}
