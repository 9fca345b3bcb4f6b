import { type Listening, listen } from '../../api/listen.ts';
import { requireModel, resolveModels } from '../../config/models.ts';
import type { Settings } from '../../config/settings.ts';
import { loadSettings } from '../../config/settings-file.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { CORRECTION_SCRIPT } from './correction.ts';
import { OPEN_SCRIPT, SCRIPT, type ScriptedReply } from './script.ts';

/** The models that the demo uses, and how it introduces them. */
interface DemoModels {
  headline: string;
  settings: Pick<Settings, 'models' | 'sandbox'>;
  /** Laid over the process's environment. */
  env?: NodeJS.ProcessEnv;
  close?(): Promise<void>;
}

export async function scriptedModels(): Promise<DemoModels> {
  const server = await serveScript([...SCRIPT, ...CORRECTION_SCRIPT, ...OPEN_SCRIPT]);
  return {
    headline:
      "The model's replies in this demo come from a script. Git, the tests, the vectors, the guards and the database are real.",
    // The script's code is ours.
    settings: { models: { coder: { name: 'openai:script', baseUrl: server.url } }, sandbox: 'none' },
    env: { BURNISH_MODEL: undefined },
    close: server.close,
  };
}

/** The model and the sandbox are those that `run` would use here; outside a repository, the model is the environment's. */
export async function liveModels(repo: string, chosen?: Settings['sandbox']): Promise<DemoModels> {
  const settings = await loadSettings(await findCheckout(repo).catch(() => '.'));
  const coder = requireModel(resolveModels({ ...settings, coder: undefined }, process.env).coder);
  const sandbox = chosen ?? settings.sandbox;
  chooseIsolation({ sandbox }, process.env, 'burnish demo --live');
  return {
    headline: `This demo is live: the replies come from ${coder.name}.`,
    settings: { models: settings.models, sandbox },
  };
}

/** An OpenAI-compatible endpoint on loopback that gives `script`'s replies in order. */
export function serveScript(script: ScriptedReply[]): Promise<Listening> {
  let played = 0;

  async function answer(request: Request): Promise<Response> {
    const body = await request.text();
    const reply = script[played];
    // The script stays where it is, so that a request of the user's own does not spoil the one that is due.
    if (!reply || !body.includes(reply.expects ?? '')) {
      const message =
        "The demo's script has no reply to this. For requests of your own, use `burnish demo --serve --live`";
      return Response.json({ error: { message } }, { status: 400 });
    }
    played++;

    const calls = reply.calls.map(([name, args], i) => ({
      id: `call_${played}_${i}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: 'assistant', content: reply.say ?? '', tool_calls: calls };
    return Response.json({ choices: [{ index: 0, finish_reason: 'tool_calls', message }] });
  }

  return listen(answer, { hostname: '127.0.0.1', port: 0 });
}
