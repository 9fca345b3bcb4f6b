import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { packageFile } from '../../../config/package-file.ts';
import { Split } from '../../../shapes/evals/eval-task.ts';

export interface ShippedFile {
  path: string;
  content: string;
}

const TaskCard = z.object({
  difficulty: z.enum(['easy', 'medium', 'hard']),
  split: Split,
  /** The base's tests and the hidden ones. All must run, so that code which exits early solves nothing. */
  testCount: z.number().int().positive(),
  failToPass: z.array(z.string()),
});

export interface ShippedTask extends z.infer<typeof TaskCard> {
  id: string;
  prompt: string;
  patch: string;
  tests: ShippedFile[];
}

/** All its tasks start from the one base, so that none finds another's answer there. */
export interface ShippedProject {
  name: string;
  base: ShippedFile[];
  tasks: ShippedTask[];
}

/** What is left behind by running a project where it lies, or by a file manager. */
const STRAY = /^(\..*|node_modules|__pycache__)$/;

/** Reads `PROJECT/base/` and `PROJECT/tasks/ID/` for every project in `folder`. */
export async function readShipped(folder: string): Promise<ShippedProject[]> {
  const readProject = async (name: string) => {
    const tasks = path.join(folder, name, 'tasks');
    return {
      name,
      base: await filesUnder(path.join(folder, name, 'base')),
      tasks: await Promise.all((await foldersIn(tasks)).map((id) => readTask(path.join(tasks, id)))),
    };
  };
  return Promise.all((await foldersIn(folder)).map(readProject));
}

/** Tells it without reading any task. */
export async function isShipped(id: string, folder = packageFile('examples', 'starter')): Promise<boolean> {
  const ids = await Promise.all((await foldersIn(folder)).map((name) => foldersIn(path.join(folder, name, 'tasks'))));
  return ids.flat().includes(id);
}

async function readTask(folder: string): Promise<ShippedTask> {
  const tests = await Promise.all((await foldersIn(folder)).map((name) => filesUnder(folder, name)));
  return {
    id: path.basename(folder),
    ...TaskCard.parse(JSON.parse(await readText(folder, 'task.json'))),
    prompt: (await readText(folder, 'prompt.md')).trim(),
    patch: await readText(folder, 'solution.patch'),
    tests: tests.flat(),
  };
}

async function filesUnder(root: string, folder = '.'): Promise<ShippedFile[]> {
  const files = (await entriesIn(path.join(root, folder))).map(async (entry) => {
    const relative = path.posix.join(folder, entry.name);
    if (entry.isDirectory()) return filesUnder(root, relative);
    // npm leaves .gitignore out of a package, so it ships without its dot.
    return [{ path: relative === 'gitignore' ? '.gitignore' : relative, content: await readText(root, relative) }];
  });
  return (await Promise.all(files)).flat();
}

async function foldersIn(folder: string): Promise<string[]> {
  return (await entriesIn(folder)).filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

async function entriesIn(folder: string) {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries.filter(({ name }) => !STRAY.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The same text, however Burnish's own files were checked out. */
async function readText(folder: string, file: string): Promise<string> {
  return (await readFile(path.join(folder, file), 'utf8')).replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}
