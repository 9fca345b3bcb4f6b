import { requireModel, resolveModels } from '../../config/models.ts';
import type { Settings } from '../../config/settings.ts';
import { loadSettings } from '../../config/settings-file.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { ENCORE } from './encore.ts';
import { SCRIPT } from './script.ts';
import { serveScript } from './scripted-model.ts';

/** The models that the demo uses, and how it introduces them. */
export interface Cast {
  headline: string;
  models: Settings['models'];
  env: NodeJS.ProcessEnv;
  close?(): Promise<void>;
}

export async function scriptedCast(): Promise<Cast> {
  const server = await serveScript([...SCRIPT, ...ENCORE]);
  return {
    headline:
      "The model's replies in this demo come from a script. Git, the tests, the vectors and the database are real.",
    models: { coder: { name: 'openai:script', baseUrl: server.url } },
    env: { ...process.env, BURNISH_MODEL: undefined },
    close: server.close,
  };
}

/** The model is the one that `run` would use here; outside a repository, the environment's. */
export async function liveCast(repo: string): Promise<Cast> {
  const settings = await loadSettings(await findCheckout(repo).catch(() => '.'));
  const coder = requireModel(resolveModels({ ...settings, coder: undefined }, process.env).coder);
  return {
    headline: `This demo is live: the replies come from ${coder.name}.`,
    models: settings.models,
    env: process.env,
  };
}
