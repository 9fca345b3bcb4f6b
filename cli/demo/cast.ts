import { requireModel, resolveModels } from '../../config/models.ts';
import type { Settings } from '../../config/settings.ts';
import { loadSettings } from '../../config/settings-file.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { ENCORE } from './encore.ts';
import { SCRIPT } from './script.ts';
import { serveScript } from './scripted-model.ts';

/** The models that the demo uses, and how it introduces them. */
export interface Cast {
  headline: string;
  settings: Pick<Settings, 'models' | 'sandbox'>;
  env: NodeJS.ProcessEnv;
  close?(): Promise<void>;
}

export async function scriptedCast(): Promise<Cast> {
  const server = await serveScript([...SCRIPT, ...ENCORE]);
  return {
    headline:
      "The model's replies in this demo come from a script. Git, the tests, the vectors and the database are real.",
    // The script's code is ours.
    settings: { models: { coder: { name: 'openai:script', baseUrl: server.url } }, sandbox: 'none' },
    env: { ...process.env, BURNISH_MODEL: undefined },
    close: server.close,
  };
}

/** The model and the sandbox are those that `run` would use here; outside a repository, the model is the environment's. */
export async function liveCast(repo: string, chosen?: Settings['sandbox']): Promise<Cast> {
  const settings = await loadSettings(await findCheckout(repo).catch(() => '.'));
  const coder = requireModel(resolveModels({ ...settings, coder: undefined }, process.env).coder);
  const sandbox = chosen ?? settings.sandbox;
  chooseIsolation({ sandbox }, process.env, 'burnish demo --live');
  return {
    headline: `This demo is live: the replies come from ${coder.name}.`,
    settings: { models: settings.models, sandbox },
    env: process.env,
  };
}
