import type { CheckCommands, CheckSettings } from '../config/sections/checks.ts';
import { firstOf } from '../config/words.ts';
import { CHECK_NAMES, type CheckName, type CheckResult, STATIC_CHECKS } from '../shapes/check.ts';
import { foundNoTests } from '../workspace/checks/compare/compare.ts';
import type { Isolation } from '../workspace/sandbox/availability.ts';
import { nameOfTest, SNAPSHOTS } from './feedback.ts';
import { bullets, joinParagraphs, section } from './prompt.ts';

const SHOWN_RED = 5;

/** What the Coder's work is held to, and where its commands run. */
export interface Surroundings extends Pick<CheckSettings, 'quick' | 'services' | 'tolerateBaseFailures'> {
  commands: CheckCommands;
  baseline: CheckResult[];
  isolation: Isolation['kind'];
  /** The Coder is another agent, with none of Burnish's tools. */
  isOutside?: boolean;
  /** See `CopySource.isSealed`. */
  isSealed?: boolean;
  prompt?: string;
  files?: string[];
}

const CONFINEMENT: Record<Isolation['kind'], string | false> = {
  sandbox: 'Commands have no network.',
  ask: 'Keep to the checks and to plain commands that only read, such as ls or git diff. Others may stop the run until a person approves.',
  none: false,
};

/** The parts of the briefing that the Coder could otherwise learn only by failing. */
export function describeSurroundings(surroundings: Surroundings): string {
  const { commands, isOutside, prompt = '', files = [] } = surroundings;
  const checks = CHECK_NAMES.filter((name) => commands[name]).map(
    (name) => `${name}: \`${commands[name]}\`${remarkOn(name, surroundings)}`,
  );
  const facts = [
    ...(isOutside ? factsForOutside(surroundings) : factsForOwn(surroundings)),
    [prompt, ...files].some((text) => /snapshot|\.(snap|ambr)$/i.test(text)) && SNAPSHOTS,
  ];
  return joinParagraphs(
    section('Checks', bullets(checks)),
    section('Commands', bullets(facts.filter((fact) => typeof fact === 'string'))),
  );
}

function factsForOutside({ commands, isSealed, quick, services = [] }: Surroundings) {
  return [
    quick && `For a quick check, run \`${quick}\`.`,
    services.length > 0 && `These services run only once you exit: ${services.map(({ name }) => name).join(', ')}.`,
    commands.setup && !isSealed
      ? 'To add a dependency, edit the manifest: it is installed, and locked, once you exit.'
      : 'Add no dependency: what you install is gone when the checks run.',
  ];
}

function factsForOwn({ commands, isSealed, quick, services = [], isolation }: Surroundings) {
  return [
    quick && `test_runner runs only \`${quick}\`. finish runs every check.`,
    services.length > 0 && `These services are started for you: ${services.map(({ name }) => name).join(', ')}.`,
    CONFINEMENT[isolation],
    isSealed ? 'No package can be installed.' : onPackages(commands, isolation),
  ];
}

function onPackages({ setup }: CheckCommands, isolation: Isolation['kind']): string | false {
  if (setup) return 'To add a dependency, edit the manifest: it is installed, and locked, before your next command.';
  return isolation === 'sandbox' && 'No package can be installed. If you need one, ask_user to set checks.setup.';
}

function remarkOn(name: CheckName, { baseline, tolerateBaseFailures = true }: Surroundings): string {
  const atBase = baseline.find((check) => check.name === name);
  if (foundNoTests(atBase)) return ' (counts no test yet)';
  if (atBase?.status !== 'failed') return '';
  // Old failures are told from new ones by name, so none is tolerated in output that could not be parsed.
  const isForgiven = STATIC_CHECKS.includes(name) || (tolerateBaseFailures && atBase.failures.length > 0);
  if (!isForgiven) return ' (fails already, and must pass before your change is accepted)';
  const red = atBase.failures.filter(({ test }) => test).map(nameOfTest);
  return ` (fails already; only new failures count${red.length > 0 ? `. Red now: ${firstOf(red, SHOWN_RED).join(', ')}` : ''})`;
}
