import { isUtf8 } from 'node:buffer';
import { checkCommandsOf } from '../../../graph/workspace.ts';
import type { Project } from '../../../jobs/project.ts';
import { excludedPaths, writtenByProgram } from '../../../memory/index/exclusions.ts';
import { freezeConfiguration } from '../../../workspace/checks/frozen/frozen.ts';
import { isCode } from '../../../workspace/file-kinds.ts';
import { editTree, entriesOf } from '../../../workspace/git/edit-tree.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { blobSizes, listFiles, readBlobs, type TreeFile } from '../../../workspace/git/trees.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { belongsToTests } from '../../../workspace/test-files.ts';
import { DIALECTS, type Dialect } from './dialects.ts';
import { type FunctionOutline, outlineOf } from './outline.ts';

const LARGEST_FILE = 500_000;

export interface Source {
  path: string;
  text: string;
  dialect: Dialect;
  top: number;
  functions: SourceFunction[];
}

export interface SourceFunction extends FunctionOutline {
  /** FILE#NAME */
  id: string;
  source: Source;
}

/** The team's own code in `tree`, as far as the Coder can read it and grading lets it be changed. */
export async function readSources(project: Project, tree: string, signal: AbortSignal): Promise<Source[]> {
  const { git } = project.repository;
  const files = await changeableFiles(project, tree);
  const blobs = await readBlobs(
    git,
    files.map(({ blob }) => blob),
  );
  const sources: Source[] = [];
  for (const { path, blob } of files) {
    signal.throwIfAborted();
    const bytes = blobs.get(blob);
    const source = bytes && isUtf8(bytes) && (await sourceOf(path, bytes.toString()));
    if (!source) continue;
    // The Coder never sees a secret, and so could not write one back.
    source.functions = source.functions.filter(({ start, end }) => {
      const text = source.text.slice(start, end);
      return project.scrub(text) === text;
    });
    if (source.functions.length > 0) sources.push(source);
  }
  return sources;
}

export async function sourceOf(path: string, text: string): Promise<Source | undefined> {
  const language = languageOf(path);
  const dialect = language && DIALECTS[language];
  if (!dialect || writtenByProgram(text.split('\n'), text.length)) return undefined;
  const outline = await outlineOf(text, language, dialect);
  if (!outline) return undefined;
  const source: Source = { path, text, dialect, top: outline.top, functions: [] };
  source.functions = outline.functions.map((one) => ({ ...one, id: `${path}#${one.name}`, source }));
  return source;
}

async function changeableFiles(project: Project, tree: string): Promise<TreeFile[]> {
  const { git } = project.repository;
  const code = (await listFiles(git, tree)).filter(({ path }) => {
    const language = languageOf(path);
    return language && language in DIALECTS && isCode(path) && !belongsToTests(path);
  });
  const { excluded } = await excludedPaths(git, code, project.isHidden);
  const sizes = await blobSizes(
    git,
    code.map(({ blob }) => blob),
  );
  // Grading undoes a change to what configures the checks, so a fault there could never be mended.
  const without = await editTree(
    git,
    tree,
    code.map(({ path }) => ({ path })),
  );
  const freeze = { commands: await checkCommandsOf(project), globs: project.settings.checks?.frozen, except: [] };
  const frozen = new Set((await freezeConfiguration(git, { from: tree, to: without }, freeze)).changes);
  return code.filter(({ path }, i) => !excluded.has(path) && !frozen.has(path) && (sizes[i] ?? 0) <= LARGEST_FILE);
}

/** Stores `tree` with other texts in some files, which keep their modes. */
export async function withTexts(git: Git, tree: string, texts: Map<string, string>): Promise<string> {
  const entries = await entriesOf(git, tree);
  const edits = [];
  for (const [path, text] of texts) {
    const object = await git.text(['hash-object', '-w', '--stdin'], { input: text });
    edits.push({ path, entry: { mode: entries.get(path)?.mode ?? '100644', object } });
  }
  return editTree(git, tree, edits);
}
