// What a token with the scope `submit` may not ask for. Each function lets an admin, and this machine's user, pass.

import { YES } from '../../agents/approval.ts';
import { UNPRICED_TOKENS } from '../../agents/budget.ts';
import { asEdits } from '../../graph/judge/acceptance.ts';
import { checkCommandsOf } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import { ADMIN, type Caller, hasScope, lacksScope } from '../../shapes/token.ts';
import type { Store } from '../../store/store.ts';
import { freezeConfiguration } from '../../workspace/checks/frozen/frozen.ts';
import { editTree } from '../../workspace/git/edit-tree.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { acceptanceFor, startingPoint } from './preconditions.ts';
import type { FeatureRequest, UserMessage } from './shapes.ts';

export function isRestricted(caller: Caller | undefined): caller is Caller {
  return caller !== undefined && !hasScope(caller, 'admin');
}

/** Keeps a named token's keys apart from every other's, and from those under which Burnish finds its own runs again. */
export function ownKey(caller: Caller | undefined, key: string | undefined): string | undefined {
  return key && caller && caller.name !== ADMIN.name ? `token/${caller.name}/${key}` : key;
}

export async function permitRequest(caller: Caller | undefined, project: Project, request: FeatureRequest) {
  if (!isRestricted(caller)) return;
  requireWholeChecks(caller, request);
  const { limits } = project.settings;
  const most: Record<string, number> = { ...limits, tokens: limits.tokens ?? UNPRICED_TOKENS };
  for (const [name, asked = 0] of Object.entries(request.limits ?? {})) {
    if (asked > (most[name] ?? 0)) throw lacksScope(caller, 'admin', `Raising limits.${name} above ${most[name]}`);
  }
  const [file] = await replacedByAcceptance(project, request);
  if (file)
    throw lacksScope(caller, 'admin', `Replacing a file or configuring a check by an acceptance test (${file})`);
}

/** The judge lets acceptance files stand, so one that replaces a file or configures a check would do what the switches do. */
async function replacedByAcceptance(project: Project, { acceptance = [], base }: FeatureRequest): Promise<string[]> {
  if (acceptance.length === 0) return [];
  const { git } = project.repository;
  const { base: from } = await startingPoint(project, base);
  const to = await editTree(git, from, asEdits(await acceptanceFor(project, acceptance)));
  const replaced = (await changedFiles(git, from, to)).filter(({ before }) => before).map(({ path }) => path);
  const freeze = { commands: await checkCommandsOf(project), globs: project.settings.checks?.frozen, except: [] };
  return [...replaced, ...(await freezeConfiguration(git, { from, to }, freeze)).changes];
}

export async function requireOwnRun(caller: Caller | undefined, store: Store, runId: string): Promise<void> {
  if (isRestricted(caller) && (await store.runs.row(runId)).createdBy !== caller.name)
    throw lacksScope(caller, 'admin', 'Steering or cancelling a run that another has made');
}

/** Gives the message as it is to be sent. */
export async function permitMessage(
  caller: Caller | undefined,
  store: Store,
  runId: string,
  message: UserMessage,
): Promise<UserMessage> {
  if (!isRestricted(caller)) return message;
  await requireOwnRun(caller, store, runId);
  requireWholeChecks(caller, message);
  if (!YES.test(message.text)) return message;

  const seen = await store.events.lastId(runId);
  const events = await store.events.ofTypes(runId, ['approval', 'message']);
  const unanswered = events.slice(events.findLastIndex(({ type }) => type === 'message') + 1);
  if (unanswered.some((event) => event.type === 'approval' && event.state === 'asked'))
    throw lacksScope(caller, 'admin', 'Approving a command');
  // The queue then refuses this yes if a command is put up for approval before it is stored.
  return { ...message, lastEventId: Math.min(message.lastEventId ?? seen, seen) };
}

function requireWholeChecks(caller: Caller, asked: FeatureRequest | UserMessage): void {
  for (const name of ['allowLostTests', 'allowCheckChanges'] as const) {
    if (asked[name]) throw lacksScope(caller, 'admin', `Setting ${name}`);
  }
}
