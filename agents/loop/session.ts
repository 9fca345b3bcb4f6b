import type { Lineup, Role } from '../../config/models.ts';
import { mapLineup } from '../../config/models.ts';
import type { Scrub, Secrets } from '../../config/secrets/scrub.ts';
import { contextTokensOf } from '../../models/catalogue.ts';
import { createModel } from '../../models/client.ts';
import type { RunEvent } from '../../shapes/event.ts';
import type { Message, ToolDefinition } from '../../shapes/message.ts';
import type { Stop, Switches } from '../../shapes/run.ts';
import type { RolloutSpec } from '../../shapes/spec.ts';
import type { RunLog } from '../../store/run-log.ts';
import { type LogRecord, runLog } from '../../store/run-log.ts';
import type { StoredConversation } from '../../store/tables/conversations.ts';
import type { Spending } from '../../store/tables/spans.ts';
import { exceededBudget, isOutOfTime } from '../budget.ts';
import type { ProfiledModel } from '../profiles/profiles.ts';
import { chooseModels } from '../profiles/profiles.ts';

/** The part of the record that agents use, for one rollout. Only plain data goes in or comes out. */
export interface AgentRecord extends LogRecord {
  /** Starts the conversation with these tools, if it is new. */
  conversation(name: string, tools: ToolDefinition[]): Promise<Omit<StoredConversation, 'id'>>;
  append(name: string, message: Message, key: string | null): Promise<void>;
  /** The whole run's, its rivals' too. */
  events(types: RunEvent['type'][]): Promise<RunEvent[]>;
  /** Everything that the user has said since the request, oldest first. For a rival, `read` is by its own Coder. */
  messages(): Promise<{ id: number; text: string; read: boolean }[]>;
  markRead(messageId: number): Promise<void>;
  switches(): Promise<Switches>;
  spending(): Promise<Spending>;
}

/** What every agent of one rollout works with. */
export interface Session {
  /** Which of the run's Coders is at work, from 1. */
  candidate: number;
  record: AgentRecord;
  log: RunLog;
  models: Lineup<ProfiledModel>;
  /** The models that the fallback stands in for until this round ends, by `addressOf`, each with how it failed. */
  outages: Map<string, string>;
  /** The size in tokens of the last request that a model refused as too long, by `addressOf`. It stands for the window. */
  refusedSizes: Map<string, number>;
  scrub: Scrub;
  secrets: Secrets;
  signal: AbortSignal;
  /** Nobody will answer a question or approve a command. */
  isUnattended?: boolean;
  /** The Coder's model answers only the Coder, as a trainer's does. */
  isAlone?: boolean;
  /** Awaited before a call that must not run twice. It throws if the rollout is no longer this process's. */
  beforeEffect?(): Promise<unknown>;
  /** Called when a call that is no read has run, before its result is stored. */
  afterEdit?(): void;
  /** Says why `role` may not call its model again, if so. */
  overBudget(role: Role): Promise<Stop | undefined>;
  isOutOfTime(): Promise<boolean>;
  /** Of the round's time budget. */
  secondsLeft(): Promise<number>;
}

/** Wires the models and the budgets that the agents of one rollout share. */
export async function openSession(
  {
    candidate,
    settings,
    limits,
    profile,
    attended,
  }: Pick<RolloutSpec, 'candidate' | 'settings' | 'limits' | 'profile' | 'attended'>,
  { record, env, secrets, signal }: Pick<Session, 'record' | 'secrets' | 'signal'> & { env: NodeJS.ProcessEnv },
): Promise<Session> {
  const { scrub } = secrets;
  const models = chooseModels(settings, env, profile);
  for (const { endpoint } of Object.values(models)) endpoint.contextTokens = await contextTokensOf(endpoint);

  return {
    candidate,
    record,
    log: runLog(record),
    scrub,
    secrets,
    signal,
    isUnattended: !attended,
    models: mapLineup(models, ({ endpoint, profile }) => ({ ...createModel(endpoint, scrub), profile })),
    outages: new Map(),
    refusedSizes: new Map(),
    overBudget: async (role) => exceededBudget(role, await record.spending(), limits),
    isOutOfTime: async () => isOutOfTime(await record.spending(), limits),
    secondsLeft: async () => limits.minutes * 60 - (await record.spending()).activeMs / 1000,
  };
}

/** Roles that are set to the same model have the same address. */
export function addressOf({ endpoint }: ProfiledModel): string {
  return `${endpoint.baseUrl} ${endpoint.name} ${endpoint.apiKeyEnv}`;
}

/** The model that answers in place of `meant`, with the window that it has shown itself to have. */
export function answeringFor(meant: ProfiledModel, { models, outages, refusedSizes }: Session): ProfiledModel {
  const model = (outages.has(addressOf(meant)) && models.fallback) || meant;
  const contextTokens = refusedSizes.get(addressOf(model));
  return contextTokens ? { ...model, endpoint: { ...model.endpoint, contextTokens } } : model;
}
