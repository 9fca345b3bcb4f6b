// Whether a worker can take a repository's jobs, told before it has any of the code.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { outsideAgentOf } from '../../../agents/outside/agent.ts';
import { programOf, wordsOf } from '../../../agents/outside/command-line.ts';
import { chooseModels } from '../../../agents/profiles/profiles.ts';
import { resolveEndpoint } from '../../../config/models.ts';
import { Problem } from '../../../config/problem.ts';
import { type CheckCommands, commandsIn } from '../../../config/sections/checks.ts';
import type { Settings } from '../../../config/settings.ts';
import { readTextFile } from '../../../config/text-file.ts';
import { fillVariables } from '../../../config/variables.ts';
import { checkCommandsOf, targetOf } from '../../../graph/workspace.ts';
import { partsOf } from '../../../workspace/checks/parts.ts';
import { gitIn } from '../../../workspace/git/git.ts';
import { outwaitingOtherGits } from '../../../workspace/git/locks.ts';
import { findCommit } from '../../../workspace/git/refs.ts';
import { chooseIsolation } from '../../../workspace/sandbox/availability.ts';
import { findProgram, missingPrograms } from '../../../workspace/shell/find-program.ts';
import { isNewer } from '../../../workspace/toolchains/choose.ts';
import { describeChoices, faultOf } from '../../../workspace/toolchains/fault.ts';
import type { Pin, Tool } from '../../../workspace/toolchains/pins.ts';
import { pinsOf } from '../../../workspace/toolchains/project.ts';
import { chooseToolchain } from '../../../workspace/toolchains/toolchain.ts';
import type { Host, Project } from '../../project.ts';
import { environmentOf, type SentVariables, variablesToSend } from './environment.ts';
import { extrasOf, gitStateOf, originOf } from './git-state.ts';
import { listLentFiles } from './lent-files.ts';
import { remembered } from './remembered.ts';

/** Plain data with none of the checks' secrets, since a worker is told this before it holds any job. */
export interface Needs {
  settings: Settings;
  variables: SentVariables;
  /** Any one of these sets will do, since the checks that are detected depend on what a machine has. */
  commands: CheckCommands[];
  pins: Pin[];
  managers: Tool[];
  /** The tools whose pins the coordinator does not meet either. A newer version serves, as it would there. */
  lenient: Tool[];
  /** The Coder's script comes with the code. */
  isCoderLent: boolean;
  /** The commands of the git filters that its files go through, such as that of Git LFS. */
  filters: string[];
  /** The checks rely on the checkout's own node_modules. */
  copiesPackages: boolean;
}

/** These start a command, and are no programs. */
const BUILT_INS = new Set(['case', 'time', 'trap', 'ulimit', 'umask', 'unset', 'until', 'wait', 'alias', 'type']);
/** Stands for the value of a variable that will come with each job. */
const TO_COME = 'to come';

const toolNeeds = remembered<Pick<Needs, 'commands' | 'pins' | 'managers' | 'lenient'>>();

export async function needsOf(project: Project): Promise<Needs> {
  const { settings, env, repository } = project;
  const { fixed, defaults } = variablesToSend(settings, env);
  const named = Object.keys(fixed).map((name) => [name, name === 'BURNISH_MODEL' ? fixed[name] : TO_COME]);
  const lent = (await listLentFiles(project)).map((file) => file.path);
  // Each worker asks about once a minute, and all are given one answer.
  const stamp = JSON.stringify([
    (await gitStateOf(repository)).digest,
    settings.checks,
    Math.floor(Date.now() / 300_000),
  ]);
  return {
    settings: {
      ...settings,
      mcpServers: {},
      checks: { services: settings.checks?.services, env: namesOnly(settings) },
    },
    variables: { fixed: Object.fromEntries(named), defaults },
    ...(await toolNeeds(repository.root, stamp, () => toolsOf(project))),
    isCoderLent: wordsOf(settings.coder?.command ?? []).some((word) => lent.includes(path.normalize(word))),
    filters: await filtersOf(project),
    copiesPackages: await copiesPackages(project),
  };
}

/** Of each of the checks' variables, only the variables that it refers to. */
function namesOnly({ checks }: Settings): Record<string, string> {
  const entries = Object.entries(checks?.env ?? {});
  return Object.fromEntries(entries.map(([name, value]) => [name, value.match(/\$\{.*?\}/g)?.join('') ?? TO_COME]));
}

async function toolsOf(project: Project) {
  const { repository, cache, env } = project;
  const [commands, plainest] = await Promise.all([checkCommandsOf(project), checkCommandsOf({ ...project, env: {} })]);
  const base = (await findCommit(repository.git, await targetOf(project))) ?? 'HEAD';
  const { pins, used } = await pinsOf({ ...project, base, commands });
  const own = chooseToolchain(pins, used, { home: cache.home, env, isSandboxed: false });
  const unmet = own.choices.filter((choice) =>
    describeChoices({ ...own, choices: [choice] }).some(({ isMet }) => !isMet),
  );
  return { commands: [commands, plainest], pins, managers: used, lenient: unmet.map(({ tool }) => tool) };
}

async function filtersOf({ repository }: Project): Promise<string[]> {
  const origin = await originOf(repository);
  const { config, texts } = (await gitStateOf(repository)).state;
  const rules = [await readTextFile(path.join(repository.root, '.gitattributes')), ...Object.values(texts)].join('\n');
  const names = Array.from(rules.matchAll(/^[^#\n]*\sfilter=(\S+)/gm), ([, name]) => name);
  if ((await extrasOf(origin)).hasLargeFiles) names.push('lfs');
  return [...new Set(names)].flatMap(
    (name) => config[`filter.${name}.process`] || config[`filter.${name}.clean`] || [],
  );
}

/** Checks that a worker detects for itself come with a set-up, since it finds no packages to copy. */
async function copiesPackages({ settings, repository: { root } }: Project): Promise<boolean> {
  const { setup, format: _, ...checks } = commandsIn(settings.checks ?? {});
  if (setup || Object.keys(checks).length === 0 || !existsSync(path.join(root, 'node_modules'))) return false;
  if (settings.checks?.copyFiles?.some((name) => path.basename(name) === 'node_modules')) return false;
  return /"(dev|optional)?dependencies"\s*:\s*\{\s*"/i.test(
    (await readTextFile(path.join(root, 'package.json'))) ?? '',
  );
}

export interface Fitness {
  /** Why this machine takes none of the repository's runs, with the remedy. */
  refusal: string | null;
  /** Gradings, proofs and episodes need no model and no outside Coder. */
  takesErrands: boolean;
}

export async function fitnessOf(needs: Needs, host: Host): Promise<Fitness> {
  const here = { ...host, env: environmentOf(needs, host.env) };
  const lack = faultIn(() => requireMeans(needs, here)) ?? lackOfTools(needs, here);
  return { refusal: lack ?? faultIn(() => requireAgents(needs, here)) ?? null, takesErrands: !lack };
}

function faultIn(check: () => void): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}

function requireMeans({ settings }: Needs, { env }: Host): void {
  chooseIsolation(settings, env);
  for (const embedder of Object.values(settings.embedders)) {
    if (!/^(builtin$|onnx:)/i.test(embedder.name)) resolveEndpoint(embedder, env);
  }
  fillVariables(settings.checks?.env ?? {}, { ...env, BURNISH_PORT: '', BURNISH_SCRATCH: '' }, 'checks.env');
}

function requireAgents({ settings, isCoderLent }: Needs, { store, env }: Host): void {
  chooseModels(settings, env);
  const program = programOf(settings.coder?.command ?? []) ?? 'sh';
  const interpreter = /^[^/].*\//.test(program) ? 'sh' : program;
  const coder = isCoderLent ? { ...settings.coder, command: [interpreter] } : settings.coder;
  const root = path.join(store.home, 'mirrors');
  const repository = { id: 0, name: root, root, git: gitIn(root), exclusively: outwaitingOtherGits };
  outsideAgentOf({ settings: { ...settings, coder }, env, repository });
}

function lackOfTools(needs: Needs, { store, env }: Host): string | undefined {
  if (needs.copiesPackages) {
    return "Its checks use the packages that are installed in the coordinator's checkout, which a worker cannot copy. Set checks.setup in burnish.json, such as to `npm ci`.";
  }
  if (!findProgram('git', env)) return 'git is not on the PATH. Install git 2.31 or later.';
  const [filter] = needs.filters.flatMap((test) => missingPrograms({ test: test.replace(/^git lfs/, 'git-lfs') }, env));
  if (filter) return `Git passes its files through ${filter}, which is not on the PATH. Install it.`;

  const toolchain = chooseToolchain(needs.pins, needs.managers, { home: store.home, env, isSandboxed: false });
  const choices = toolchain.choices.filter(
    ({ tool, pins, installation }) =>
      !(needs.lenient.includes(tool) && installation && pins.every((pin) => isNewer(pin, installation))),
  );
  const services = (needs.settings.checks?.services ?? []).flatMap(({ start, ready }) => [start, ready ?? []].flat());

  const lacks = needs.commands.map(({ format: _, ...commands }) => {
    const lines = [
      ...Object.values(commands).flatMap((command) => partsOf(command).map((part) => part.command)),
      ...services,
    ];
    const unmet = lines
      .map((command) => faultOf({ ...toolchain, choices, commands: {} }, { command, output: '' }))
      .find(Boolean);
    // A PATH of the checks' own may lead into the worktree.
    const found = needs.settings.checks?.env?.PATH
      ? []
      : lines.flatMap((test) => missingPrograms({ test }, toolchain.env));
    const missing = [...new Set(found)].filter((program) => !BUILT_INS.has(program));
    if (unmet || missing.length === 0) return unmet;
    return `Its checks need ${missing.join(' and ')}, which the PATH lacks. Install that here, or change "checks" in burnish.json.`;
  });
  return lacks.includes(undefined) ? undefined : lacks[0];
}
