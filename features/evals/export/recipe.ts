import { existsSync } from 'node:fs';
import path from 'node:path';
import { Problem } from '../../../config/problem.ts';
import { variablesIn } from '../../../config/variables.ts';
import { checkCommandsOf } from '../../../graph/workspace.ts';
import type { Project } from '../../../jobs/project.ts';
import { detectChecks } from '../../../workspace/checks/detect/detect.ts';
import { isInside } from '../../../workspace/paths.ts';
import { harmlessOf } from '../../../workspace/runtime/variables.ts';
import { remoteSlugOf } from '../../delivery/github/address.ts';
import { STARTER_SUITE } from '../starter/starter.ts';
import { requireTestCommand } from '../tasks/fail-to-pass.ts';
import type { Suite } from '../tasks/suite.ts';
import type { Recipe } from './format.ts';

const ABSOLUTE_PATH = /(?<=^|[\s'"=:(;&|])\/[^\s'":;&|)]+/g;
/** A container has these on its PATH. */
const PROGRAM = /\/bin\/(node|np[mx]|pnpm|yarn|python3?|pytest|uv|go|cargo|mvn)(\.\d+)?$/;
/** What any Linux has, and no user owns. */
const SYSTEM_PATH = /^\/(dev|proc|etc|usr\/bin|bin)\/|^\/tmp(\/[^/]*)?$/;

/** Throws a Problem if the checks need something that only this machine has. */
export async function recipeOf({ name, source }: Suite, warn: (text: string) => void): Promise<Recipe> {
  const { services = [], copyFiles = [], env = {} } = source.settings.checks ?? {};
  if (services.length > 0) {
    const remedy = 'Have checks.test start them, and remove checks.services.';
    throw new Problem('invalid', `The tests need services, which an exported task cannot start. ${remedy}`);
  }
  if (copyFiles.length > 0) warn('The files of checks.copyFiles are left out. Tests that need them will fail.');

  const isPortable = ([, value]: [string, string]) =>
    variablesIn([value]).length === 0 && !value.includes('://') && ownPathsIn(value, source).length === 0;
  const variables = Object.fromEntries(Object.entries(harmlessOf(env, source.scrub)).filter(isPortable));
  const withheld = Object.keys(env).filter((variable) => !(variable in variables));
  if (withheld.length > 0) {
    warn(`These of checks.env may be secret or local, and are left out: ${withheld.join(', ')}.`);
  }

  const test = await requireTestCommand(source);
  const setup = (await checkCommandsOf(source)).setup ?? (await standInSetup(source));
  return {
    repo: name === STARTER_SUITE ? 'burnish/starter' : await nameOf(source),
    setup: setup && portable(setup, 'setup', source),
    test: portable(test, 'test', source),
    variables,
  };
}

/** With no set-up, the checks use the packages that the user has installed, and those stay here. */
async function standInSetup({ repository: { root }, env }: Project): Promise<string | undefined> {
  const { setup } = (await detectChecks(root, env)).commands;
  return setup ?? (existsSync(path.join(root, 'node_modules')) ? 'npm install --no-package-lock' : undefined);
}

function portable(command: string, check: string, source: Project): string {
  const { root } = source.repository;
  const plain = command.replace(ABSOLUTE_PATH, (file) =>
    isInside(root, file) ? `./${path.relative(root, file)}` : (PROGRAM.exec(file)?.[1] ?? file),
  );
  const [own] = ownPathsIn(plain, source);
  const fault = source.scrub(plain) !== plain ? 'holds a secret' : own && `names ${own}, which only this machine has`;
  if (!fault) return plain;
  throw new Problem('invalid', `The ${check} command ${fault}. Give checks.${check} a command that runs in any clone.`);
}

function ownPathsIn(text: string, { env }: Project): string[] {
  const isOwn = (file: string) => existsSync(file) || (env.HOME !== undefined && isInside(env.HOME, file));
  return (text.match(ABSOLUTE_PATH) ?? []).filter((file) => !SYSTEM_PATH.test(file) && isOwn(file));
}

/** As the remote has it, without the host or any credential. */
async function nameOf(source: Project): Promise<string> {
  const { owner = 'local', repo = path.basename(source.repository.root) } = (await remoteSlugOf(source)) ?? {};
  // Such a name also serves for a branch, an image and a Harbor package.
  return [owner, repo].map((name) => name.match(/[a-z\d]+(?:[._][a-z\d]+)*/gi)?.join('-') ?? 'repository').join('/');
}
