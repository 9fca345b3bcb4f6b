import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CheckCommands } from '../../config/sections/checks.ts';
import type { Settings } from '../../config/settings.ts';
import { HASH } from '../git/ask-once.ts';
import { splitRecords } from '../git/git.ts';
import { treeOf } from '../git/refs.ts';
import { type Repository, usersCheckout } from '../git/repository.ts';
import { readTexts } from '../git/trees.ts';
import { trustedTree } from '../runtime/trust.ts';
import { mentions } from './fault.ts';
import { type Pin, pinFiles, pinsIn, type Tool } from './pins.ts';
import { testedPins } from './tested.ts';
import { chooseToolchain, type Place, type Toolchain } from './toolchain.ts';

interface Project extends Place {
  repository: Repository;
  base: string;
  settings: Settings;
  commands: CheckCommands;
}

const INSTALLERS: Partial<Record<Tool, string>> = {
  node: 'npm|pnpm|yarn|bun',
  python: 'venv|uv|poetry',
  java: 'mvnw?|gradlew?',
};
const WRAPPERS = ['mvnw', 'gradlew'];
const MOST_KEPT = 200;
const kept = new Map<string, Pin[]>();

/** The programs for a project's commands, by the pins at its root and in the folders that the commands enter. */
export async function toolchainOf(project: Project): Promise<Toolchain & { commands: CheckCommands }> {
  const all = Object.values(project.commands).join('\n');
  const { pins, used } = await pinsOf(project);
  const toolchain = chooseToolchain(pins, used, project);
  for (const program of WRAPPERS) {
    const [call] = new RegExp(`(\\bcd \\S+ && )?[\\w./-]*/${program}\\b`).exec(all) ?? [];
    if (call) toolchain.fetches.push({ program, command: `(${call} --version)` });
  }
  return { ...toolchain, commands: project.isSandboxed ? withFetches(project, toolchain) : project.commands };
}

/** The versions that a project asks for, and the package managers that its commands name. */
export async function pinsOf(project: Omit<Project, keyof Place>): Promise<{ pins: Pin[]; used: Tool[] }> {
  const all = Object.values(project.commands).join('\n');
  const used = (['pnpm', 'yarn', 'bun'] as const).filter((manager) => mentions(all, manager));
  // Packages that no set-up installs were made for the default version.
  const isFree = (tool: Tool) => mentions(project.commands.setup ?? '', INSTALLERS[tool] ?? tool);
  const pins = (await trustedPins(project, foldersIn(all))).filter((pin) => !pin.isInferred || isFree(pin.tool));
  return { pins, used };
}

/** Only the set-up has the network, so what fetches itself has to run in it. */
function withFetches({ commands, repository }: Project, { fetches }: Toolchain): CheckCommands {
  const { setup } = commands;
  const missed = fetches.filter(({ program }) => !mentions(setup ?? '', program)).map(({ command }) => command);
  // With no set-up, the checkout's packages are copied, and the user's own downloads are shown.
  const isCopied = !setup && existsSync(path.join(usersCheckout(repository).root, 'node_modules'));
  if (isCopied || missed.length === 0) return commands;
  return { ...commands, setup: [...missed, ...(setup ? [setup] : [])].join(' && ') };
}

/** Each with the folders above it, innermost first. */
function foldersIn(commands: string): string[] {
  const entered = Array.from(commands.matchAll(/\bcd +(?:'([^']+)'|"([^"]+)"|([^\s;&|)]+))/g), (match) =>
    path.posix.normalize(match.slice(1).join('')).split('/'),
  );
  const inside = entered.filter(([top]) => top !== '' && top !== '..');
  const folders = inside.flatMap((parts) => parts.map((_, i) => parts.slice(0, parts.length - i).join('/')));
  return [...new Set([...folders, '.'])];
}

async function trustedPins(
  { repository, base, settings }: Omit<Project, keyof Place>,
  folders: string[],
): Promise<Pin[]> {
  const key = JSON.stringify([base, folders]);
  const known = kept.get(key);
  if (known) return known;

  const trusted = await trustedTree(repository, base, settings.target);
  const { git } = trusted ? repository : usersCheckout(repository);
  const tree = trusted ?? 'HEAD';
  const workflows = splitRecords((await git.probe(['ls-tree', '-z', '--name-only', tree, '.github/workflows/'])) ?? '');
  const files = [...pinFiles(folders).map(({ file }) => file), ...workflows].map((file) => ({ tree, path: file }));
  const texts = await readTexts(git, files);
  const pins = [...pinsIn(texts, folders), ...testedPins(workflows.map((file) => texts.get(file) ?? ''))];
  // What is not trusted yet will be once it is merged.
  if (HASH.test(base) && trusted === (await treeOf(repository.git, base))) kept.set(key, pins);
  if (kept.size > MOST_KEPT) kept.clear();
  return pins;
}
