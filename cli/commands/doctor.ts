import { type ModelEndpoint, ROLES, resolveModels } from '../../config/models.ts';
import { Problem } from '../../config/problem.ts';
import { checkCommandsOf, type Host, openProject, type Project, requireHomeOutside } from '../../graph/project.ts';
import { openMemory } from '../../memory/memory.ts';
import { qdrantIn } from '../../memory/vectors/open.ts';
import { createModel } from '../../models/client.ts';
import { keepTracesLocal } from '../../models/telemetry.ts';
import { missingPrograms } from '../../workspace/checks/programs.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { defaultTarget, findCommit } from '../../workspace/git/refs.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { NO_SANDBOX, requireSandboxSetting } from '../../workspace/shell/shell.ts';
import { type CommonOptions, EXIT, type Result, repoOf } from '../command.ts';
import { withHost } from '../host.ts';
import { paint } from '../output/terminal.ts';

interface Finding {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}

type Diagnosis = string | { warning: string };

const COLOURS = { ok: 'green', warn: 'yellow', fail: 'red' } as const;
const MODEL_TIMEOUT_MS = 60_000;

export async function doctor(options: CommonOptions): Promise<Result> {
  const findings: Finding[] = [await examine('git', gitVersion)];
  const root = await findCheckout(repoOf(options));
  await withHost(async (host) => findings.push(...(await examineProject(host, root))));

  const ok = findings.every((finding) => finding.status !== 'fail');
  const lines = findings.map(
    ({ name, status, detail }) =>
      `${paint(COLOURS[status], status.padEnd(6))}${name.padEnd(12)}${detail.replaceAll('\n', `\n${' '.repeat(18)}`)}`,
  );
  return { json: { ok, findings }, text: lines.join('\n'), exitCode: ok ? EXIT.done : EXIT.no };
}

async function examineProject(host: Host, root: string): Promise<Finding[]> {
  const project = await openProject(host, root);
  return [
    await examine('data', async () => {
      await requireHomeOutside(project);
      return host.store.home;
    }),
    await examine('repository', () => target(project)),
    await examine('checks', () => checks(project)),
    ...(await models(project)),
    await examine('vectors', () => vectors(project)),
    await examine('embedders', () => embedders(project)),
    await examine('sandbox', async () => {
      requireSandboxSetting(project.settings);
      return project.settings.sandbox === 'none' ? 'none, as the settings say' : { warning: NO_SANDBOX };
    }),
  ];
}

async function examine(name: string, diagnose: () => Promise<Diagnosis>): Promise<Finding> {
  try {
    const diagnosis = await diagnose();
    return typeof diagnosis === 'string'
      ? { name, status: 'ok', detail: diagnosis }
      : { name, status: 'warn', detail: diagnosis.warning };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { name, status: 'fail', detail: error.message };
  }
}

async function gitVersion(): Promise<Diagnosis> {
  const version = (await gitIn('.').text(['version'])).replace('git version ', '');
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major * 1000 + minor < 2031)
    throw new Problem('unavailable', `${version} is too old. Install git 2.31 or later.`);
  return version;
}

async function target({ repository, settings }: Project): Promise<Diagnosis> {
  const name = settings.target ?? (await defaultTarget(repository.git));
  const tip = await findCommit(repository.git, name);
  if (!tip)
    throw new Problem('invalid', `The target "${name}" is not here. Fetch it, or correct "target" in burnish.json.`);
  return `${repository.root}; runs start from ${name} (${tip.slice(0, 7)})`;
}

async function checks(project: Project): Promise<Diagnosis> {
  const commands = await checkCommandsOf(project);
  const missing = await missingPrograms(commands, project.env);
  if (missing.length > 0) {
    throw new Problem(
      'unavailable',
      `Not on the PATH: ${missing.join(', ')}. Install them, or change "checks" in burnish.json.`,
    );
  }
  const listed = Object.entries(commands).map(([name, command]) => `${name}: ${command}`);
  if (commands.test) return listed.join('\n');
  return { warning: [...listed, 'No test command is known. Set checks.test in burnish.json.'].join('\n') };
}

async function vectors({ env }: Project): Promise<Diagnosis> {
  const qdrant = qdrantIn(env);
  return qdrant
    ? (await import('../../memory/vectors/qdrant/qdrant.ts')).checkQdrant(qdrant)
    : 'in SQLite; set QDRANT_URL to use Qdrant';
}

async function embedders(project: Project): Promise<Diagnosis> {
  await openMemory(project);
  const { duplicates, search } = project.settings.embedders;
  return `${duplicates.name} for duplicates, ${search.name} for search`;
}

/** One finding for each model, however many roles it plays. */
async function models(project: Project): Promise<Finding[]> {
  const endpoints = new Map<string, ModelEndpoint>();
  const resolved = await examine('model', async () => {
    const byRole = resolveModels(project.settings, project.env);
    for (const role of ROLES) endpoints.set(JSON.stringify(byRole[role]), byRole[role]);
    return '';
  });
  if (resolved.status === 'fail') return [resolved];
  return Promise.all([...endpoints.values()].map((endpoint) => examine('model', () => tryModel(project, endpoint))));
}

/** Sends one tiny request, since only that shows whether the key works and the model calls tools. */
async function tryModel({ scrub }: Project, endpoint: ModelEndpoint): Promise<Diagnosis> {
  keepTracesLocal();
  const name = `${endpoint.provider}:${endpoint.name}`;
  const signal = AbortSignal.timeout(MODEL_TIMEOUT_MS);
  const { message, costUsd } = await createModel(endpoint, scrub)
    .reply({
      messages: [{ role: 'user', content: 'Call the tool named ready.' }],
      tools: [
        { name: 'ready', description: 'Say that you are ready.', parameters: { type: 'object', properties: {} } },
      ],
      signal,
    })
    .catch((error: unknown) => {
      throw signal.aborted
        ? new Problem('unavailable', `${name} did not answer within a minute. Check its server.`)
        : error;
    });

  if (message.toolCalls.length === 0) {
    return {
      warning: `${name} answers, but did not call a tool when asked to. Use a model and a server that support tools.`,
    };
  }
  return `${name} answers and calls tools${costUsd === null ? '; it has no known price, so it is capped in tokens' : ''}`;
}
