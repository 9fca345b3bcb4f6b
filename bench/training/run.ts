// `eval synth`, `collect`, `train` and `eval compare` in a row, with a scripted teacher and a real student.
// Usage: tsx bench/training/run.ts CHECKOUT FOLDER [--test COMMAND] [--setup COMMAND] [--tasks N] [--epochs N]
// Given the same FOLDER, it goes on from where it stopped.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { groupBy } from '../../config/group-by.ts';
import { type Report, templateIn } from '../../scripts/train/report.ts';
import type { Comparison } from '../../shapes/evals/comparison.ts';
import type { Eval } from '../../shapes/evals/eval.ts';
import type { Synthesis } from '../../shapes/evals/suite.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { playScripts } from '../evals/model.ts';
import { BURNISH } from '../support.ts';
import { printFigures, type Stage } from './figures.ts';
import { CONTEXT_TOKENS, pythonIn, serveStudent } from './student.ts';
import { scriptFor } from './teacher.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    test: { type: 'string' },
    setup: { type: 'string' },
    tasks: { type: 'string', default: '100' },
    epochs: { type: 'string', default: '1' },
    model: { type: 'string', default: 'HuggingFaceTB/SmolLM2-135M-Instruct' },
  },
});
const [checkout, folder] = positionals.map((given) => path.resolve(given));
if (!checkout || !folder) throw new Error('Give a checkout, and a folder to work in.');
const inFolder = (name: string) => path.join(folder, name);
const repo = inFolder('repo');
const stages: Stage[] = [];
process.on('SIGTERM', () => process.exit(143));

/** The teacher takes four steps for most tasks. No limit is on time, so a busy machine gives the same figures. */
const LIMITS = { attempts: 1, steps: 6, minutes: 600 };
const PROFILE = { contextTokens: CONTEXT_TOKENS, sampling: { temperature: 0, maxOutputTokens: 200 } };

mkdirSync(folder, { recursive: true });
if (!existsSync(repo)) execFileSync('git', ['clone', '--quiet', checkout, repo]);

configure({});
const { tasks } = await stage<Synthesis>('eval synth', async () => ['eval', 'synth', '--limit', options.tasks]);

// The teacher knows a task by its prompt.
const training = tasks.filter(({ split }) => split === 'train');
const taught = [...groupBy(training, ({ prompt }) => prompt).values()].filter((alike) => alike.length === 1).flat();
const scripts = [];
for (const task of taught) scripts.push(await scriptFor(gitIn(repo), task));
const scripted = modelAt('scripted', (await playScripts(scripts)).url);

configure({ models: { coder: scripted }, limits: { ...LIMITS, steps: 20 } });
const collected = await stage<Eval>('collect', async () => {
  const [begun] = await storedEvals('collect');
  const chosen = taught.flatMap(({ id }) => ['--task', id]);
  return ['collect', ...(begun ? ['--resume', begun.id] : ['--samples', '1', ...chosen])];
});

const python = await pythonIn(folder);
const trained = await stage<Report>('train', async () => [
  ...['train', '--method', 'sft', '--view', 'step', '--model', options.model, '--python', python],
  ...['--epochs', options.epochs, '--batch-size', '1', '--learning-rate', '0.001', '--max-tokens', '4096'],
  ...['--out', inFolder('adapter')],
]);

const comparison = await stage<Comparison>('eval compare', async () => {
  // The untrained model gets the same template, since its own would not show it the tools.
  const student = { model: options.model, template: templateIn(trained.adapter), python };
  const base = await serveStudent({ ...student, file: inFolder('base.gguf') });
  const tuned = await serveStudent({ ...student, file: inFolder('tuned.gguf'), adapter: trained.adapter });
  // Evals use no fallback. A model that is named in the settings may have another port when its eval is resumed.
  const models = { coder: modelAt('base', base), fallback: modelAt('tuned', tuned) };
  configure({ models: { ...models, reviewer: scripted, memory: scripted } });
  // `eval compare --model` would run one arm after the other, and leave a core idle.
  const begun = await storedEvals('eval');
  const arms = Object.values(models).map(({ name }) => {
    const own = begun.find(({ arm }) => arm.model === name);
    return burnish<Eval>([
      'eval',
      'run',
      ...(own ? ['--resume', own.id] : ['--split', 'test', '--model', name]),
      '--concurrency',
      '1',
    ]);
  });
  return ['eval', 'compare', ...(await Promise.all(arms)).map(({ id }) => id)];
});

const before = await burnish<Eval>(['eval', 'show', comparison.a.id]);
const after = await burnish<Eval>(['eval', 'show', comparison.b.id]);
printFigures({ tasks, collected, trained, comparison, before, after, stages });
process.exit();

function modelAt(name: string, baseUrl: string) {
  return { name: `openai:${name}`, baseUrl, profile: 'small' };
}

function configure(more: object): void {
  const checks = { setup: options.setup, test: options.test };
  const settings = { checks, limits: LIMITS, profiles: { small: PROFILE }, evals: { testShare: 0.33 }, ...more };
  writeFileSync(path.join(repo, 'burnish.json'), JSON.stringify(settings));
}

/** Newest first. */
async function storedEvals(purpose: Eval['purpose']): Promise<Eval[]> {
  const { items } = await burnish<{ items: Eval[] }>(['eval', 'show']);
  return items.filter((one) => one.purpose === purpose);
}

/** Runs a command, unless the folder holds its result. */
async function stage<Result>(name: string, prepare: () => Promise<string[]>): Promise<Result> {
  const file = inFolder(`${name.replace(' ', '-')}.json`);
  if (!existsSync(file)) {
    const started = performance.now();
    const result = await burnish(await prepare());
    writeFileSync(file, JSON.stringify({ minutes: (performance.now() - started) / 60_000, result }));
  }
  const { minutes, result } = JSON.parse(readFileSync(file, 'utf8'));
  stages.push({ name, minutes });
  return result;
}

async function burnish<Result>(args: string[]): Promise<Result> {
  const [node = '', main = ''] = BURNISH;
  const env = { ...process.env, BURNISH_HOME: inFolder('data'), BURNISH_MODEL: undefined };
  const child = spawn(node, [main, ...args, '--json'], { cwd: repo, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const stop = () => child.kill();
  process.on('exit', stop);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  process.off('exit', stop);
  if (code !== 0) throw new Error(`burnish ${args.slice(0, 2).join(' ')} exited with ${code}: ${output.slice(-800)}`);
  return JSON.parse(output);
}
