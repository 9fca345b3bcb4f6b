import type { Role } from '../../config/models.ts';
import type { Scrub } from '../../config/secrets.ts';
import type { Model } from '../../models/model.ts';
import type { RunLog } from '../../store/run-log.ts';
import type { Stop } from '../../store/shapes/run.ts';
import type { Store } from '../../store/store.ts';
import type { Conversation } from '../../store/tables/conversations.ts';
import type { Tool } from './tool.ts';

/** What every agent of one run works with. */
export interface Session {
  runId: string;
  store: Store;
  log: RunLog;
  models: Record<Role, Model>;
  scrub: Scrub;
  signal: AbortSignal;
  /** Says why `role` may not call its model again, if so. */
  overBudget(role: Role): Promise<Stop | undefined>;
}

export interface Agent {
  session: Session;
  role: Role;
  model: Model;
  tools: Tool[];
  conversation: Conversation;
  /** Adds a message for the model, once per `key`. */
  tell(key: string, content: string, role?: 'system' | 'user'): Promise<void>;
}

/** Starts the conversation called `name`, or picks it up where it stopped. */
export async function openAgent(
  session: Session,
  { role, name, tools }: { role: Role; name: string; tools: Tool[] },
): Promise<Agent> {
  const conversation = await session.store.conversations.open(
    session.runId,
    name,
    tools.map((tool) => tool.definition),
  );
  return {
    session,
    role,
    model: session.models[role],
    tools,
    conversation,
    tell: (key, content, speaker = 'user') =>
      conversation.append({ role: speaker, content: session.scrub(content).toWellFormed() }, key),
  };
}
