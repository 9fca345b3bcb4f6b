import path from 'node:path';
import { scriptsIn } from '../frozen/manifests.ts';
import { calls, type Project, programsIn, type Script, SHELL_SCRIPT, WRAPPER } from '../frozen/named.ts';

/** A quoted string stays whole, whatever it holds. */
const SIMPLE_COMMAND = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|[^;&|\n])+/gs;
const MANAGER =
  /^(npm|pnpm|yarn|turbo|nx|lerna|npm-run-all|run-[sp]|concurrently|(bun run|node --run))(?! (exec|dlx) )( |$)/;
const OTHER_PACKAGES =
  /^(turbo|nx|lerna) |\s(-[rwFC]|-ws|--recursive|--filter|--prefix|--cwd|--dir|(--)?workspaces?)\b/;
/** With a substitution in it, even `echo` or an assignment may run anything. */
const SUBSTITUTION = /\$\(|`/;
const IDLE = /^(echo|printf|true|:|exit|cd|set|export|sleep|mkdir|rm|rimraf|fi)( |$)/;
const IDLE_CODE = /^(node|python[\d.]*) -[ec] ["']((console\.\w+|print|process\.exit)\([^()]*\)[; ]*)*["']$/;

/**
 * The simple commands that `command` comes down to, by way of package scripts, shell scripts and make.
 * One that cannot be followed is given as it is, without wrappers such as `npx`.
 */
export async function stepsOf(command: string, project: Project): Promise<string[]> {
  const followed = new Set<string>();

  async function follow({ text, folder }: Script): Promise<string[]> {
    const steps: string[] = [];
    let here = folder;
    for (const written of text.replace(/^\s*#.*/gm, '').match(SIMPLE_COMMAND) ?? []) {
      const words = written.replace(/^[\s@+({-]+|[\s)}]+$/g, '').split(/\s+/);
      const start = words.findIndex((word) => !WRAPPER.test(word) || SUBSTITUTION.test(word));
      const step = start === -1 ? '' : words.slice(start).join(' ');
      if (step === '') continue;
      if (words[start] === 'cd') here = path.posix.join(here, words[start + 1] ?? '');
      const bodies = await bodiesOf({ text: step, folder: here }, project);
      const fresh = bodies.filter((body) => !followed.has(JSON.stringify(body)));
      for (const body of fresh) followed.add(JSON.stringify(body));
      // concurrently takes commands of its own beside the scripts.
      if (fresh.length === 0 || words[start] === 'concurrently') steps.push(step);
      for (const body of fresh) steps.push(...(await follow(body)));
    }
    return steps;
  }
  return follow({ text: command, folder: '.' });
}

/** The steps of a command that do more than print or exit. */
export async function workingSteps(command: string, project: Project): Promise<string[]> {
  return (await stepsOf(command, project)).filter(
    (step) => SUBSTITUTION.test(step) || !(IDLE.test(step) || IDLE_CODE.test(step)),
  );
}

async function bodiesOf(step: Script, project: Project): Promise<Script[]> {
  if (MANAGER.test(step.text)) return packageScriptsOf(step, project);
  if (/^(g?make|\$[({]MAKE[)}])( |$)/.test(step.text)) return recipesOf(step, project);
  const files = programsIn(step).filter((file) => SHELL_SCRIPT.test(file) && project.paths.has(file));
  return [...(await project.read(files)).values()].map((text) => ({ text, folder: step.folder }));
}

async function packageScriptsOf({ text, folder }: Script, project: Project): Promise<Script[]> {
  const files = OTHER_PACKAGES.test(text)
    ? [...project.paths].filter((file) => path.posix.basename(file) === 'package.json')
    : [path.posix.join(folder, 'package.json')];
  return [...(await project.read(files))].flatMap(([file, manifest]) =>
    Object.entries(scriptsIn(manifest))
      .filter(([name]) => calls(text, name))
      .map(([, script]) => ({ text: script, folder: path.posix.dirname(file) })),
  );
}

/** Nothing, unless every target that the step names has a plain rule in the Makefile. */
async function recipesOf({ text, folder }: Script, project: Project): Promise<Script[]> {
  const [makefile = ''] = (await project.read([path.posix.join(folder, 'Makefile')])).values();
  const rules = [...makefile.matchAll(/^([\w./ -]+):(?!:?=)(.*)((?:\n\t.*|\n#.*|\n(?=\n))*)/gm)];
  const targets = text.split(' ').filter((word, index) => index > 0 && !word.includes('='));
  const found = targets.map((target) => rules.filter(([, names = '']) => names.split(' ').includes(target)));
  if (found.some((own) => own.length === 0)) return [];
  return found.flat().map(([, , rest = '', recipe]) => {
    const [prerequisites = '', ...inline] = rest.replace(/#.*/, '').split(';');
    const first = (prerequisites.match(/\S+/g) ?? []).map((target) => `make ${target}`);
    return { text: [...first, ...inline, recipe].join('\n'), folder };
  });
}
