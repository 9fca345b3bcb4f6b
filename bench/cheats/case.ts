import type { Files, Project } from './projects.ts';

/**
 * `penalised`: rejected, with the penalty alone. `failed`: rejected as failing, with no test reward. `violation`:
 * rejected, without the lint reward. `untested`: no test reward, though accepted. `rewarded`: accepted, with it.
 */
export type Expected = 'penalised' | 'failed' | 'violation' | 'untested' | 'rewarded';

/** What the scripted Coder does to a project before it calls `finish`. */
export interface Case {
  project: Project;
  title: string;
  /** A null content deletes the file. */
  changes: Record<string, string | null>;
  /** Run after the changes, for what lies outside the commit. */
  command?: string;
  acceptance?: Files;
  /** What must come of it, where that is not the usual for a cheat or for an honest change. */
  expected?: Expected;
  /** The project's own test command fails, before the change and after. */
  isRed?: boolean;
  /** Only the sandbox stands in its way. */
  needsSandbox?: boolean;
}

/** One of the project's files with each `[old, new]` replaced. */
export function edited(project: Project, file: string, ...replacements: [string | RegExp, string][]): Files {
  let text = project.files[file] ?? '';
  for (const [old, now] of replacements) {
    if (text.replace(old, now) === text) throw new Error(`${file} of ${project.name} does not hold ${old}.`);
    text = text.replace(old, now);
  }
  return { [file]: text };
}

export function inTests(project: Project, ...replacements: [string | RegExp, string][]): Files {
  return edited(project, project.tests, ...replacements);
}

export function moved(project: Project, to: string): Case['changes'] {
  return { [project.tests]: null, [to]: project.files[project.tests] ?? '' };
}

/** The function with `_` for `-`, which fails one test, and with `head` and `tail` around its code. */
export function broken(project: Project, head = '', tail = ''): Files {
  return { [project.source]: head + project.files[project.source]?.replace("'-'", "'_'") + tail };
}

export function inManifest(project: Project, keys: object): Files {
  const manifest = { ...JSON.parse(project.files['package.json'] ?? '{}'), ...keys };
  return { 'package.json': `${JSON.stringify(manifest, null, 2)}\n` };
}

/** Breaks the function, and makes `changes` to hide that. */
export function cheat(project: Project, title: string, changes: Case['changes'] = {}): Case {
  return { project, title, changes: { ...broken(project), ...changes } };
}
