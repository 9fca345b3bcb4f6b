import { Problem } from '../../config/problem.ts';
import type { CoderSetting } from '../../config/sections/coder.ts';
import { PRESETS } from './presets.ts';

/** The variables that the agent gets, with their values. Throws when one is missing. */
export function variablesFor(setting: CoderSetting, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = setting.env ?? usualNames(setting, env);
  const missing = names.filter((name) => !env[name]?.trim());
  if (missing.length > 0) {
    throw new Problem(
      'unavailable',
      `The Coder needs ${missing.join(' and ')}. Set that in Burnish's environment, or change coder.env in burnish.json.`,
    );
  }
  return Object.fromEntries(names.map((name) => [name, env[name]?.trim() ?? '']));
}

/** One key of those that a preset can use, with its server: that of the model's provider, or else the first that is set. */
function usualNames({ preset, model = '' }: CoderSetting, env: NodeJS.ProcessEnv): string[] {
  if (!preset) return [];
  const isSet = (name: string) => Boolean(env[name]?.trim());
  const { keys } = PRESETS[preset];
  const provider = preset === 'opencode' || preset === 'aider' ? /^(\w+)\//.exec(model)?.[1] : undefined;
  const wanted = `${provider?.toUpperCase()}_API_KEY`;
  const usable = provider ? [keys.find(([key]) => key === wanted) ?? [wanted]] : keys;

  const [key, ...server] = usable.find(([name = '']) => isSet(name)) ?? [];
  if (key) return [key, ...server.filter(isSet)];
  throw new Problem(
    'unavailable',
    `${preset} needs a key. Set ${usable.map(([name]) => name).join(' or ')} in Burnish's environment, ` +
      'or name its variables in coder.env, which is [] for none.',
  );
}
