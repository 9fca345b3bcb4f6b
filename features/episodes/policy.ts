// The trainer stands in for the Coder's model, so that the loop, the tools and the limits are those of a run.
import { EventEmitter, once } from 'node:events';
import type { Settings } from '../../config/settings.ts';
import type { Model, ModelRequest } from '../../models/model.ts';
import type { ToolCall } from '../../shapes/message.ts';
import { settingsFor } from '../evals/trials/arm.ts';
import type { Calls } from './shapes.ts';

/** Never called. A model with a server of its own needs no key. */
const NOWHERE = 'http://trainer.invalid';
const NO_USAGE = { inputTokens: 0, cachedTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

/** The settings with one model, of which only the profile and the window are used. */
export function withPolicy(project: { settings: Settings; env: NodeJS.ProcessEnv }, model?: string): Settings {
  const { name = 'policy', profile, contextTokens } = settingsFor({ model }, project).models.coder ?? {};
  const coder = { name, profile, contextTokens, baseUrl: NOWHERE };
  return { ...project.settings, coder: undefined, models: { coder } };
}

export function createPolicy() {
  const turns = new EventEmitter<{ asked: [ModelRequest]; answered: [ToolCall[]] }>();
  let count = 0;

  const reply: Model['reply'] = async (request) => {
    const answered = once(turns, 'answered', { signal: request.signal });
    turns.emit('asked', request);
    const [toolCalls] = await answered;
    return { message: { role: 'assistant', content: '', toolCalls }, usage: NO_USAGE, costUsd: 0 };
  };

  return {
    reply,

    /** Resolves when the Coder next waits for a reply. */
    asked: () => new Promise<ModelRequest>((resolve) => turns.once('asked', resolve)),

    answer(calls: Calls): void {
      const toolCalls = calls.map(({ name, arguments: given }) => ({
        id: `call_${++count}`,
        name,
        arguments: typeof given === 'string' ? given : JSON.stringify(given ?? {}),
      }));
      turns.emit('answered', toolCalls);
    },
  };
}
