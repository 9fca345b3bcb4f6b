import type { Memory } from '../../memory/memory.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import type { Tool } from '../loop/tool.ts';
import { grep } from './grep.ts';
import { listFiles } from './list-files.ts';
import type { ProjectFiles } from './project-files.ts';
import { readRange } from './read-range.ts';
import { vectorSearch } from './vector-search.ts';

export interface Workbench {
  worktree: Worktree;
  files: ProjectFiles;
  memory: Memory;
}

/** The tools that the Coder and the Reviewer both have. */
export function readOnlyTools({ worktree, files, memory }: Workbench): Tool[] {
  return [readRange(files), grep(files), listFiles(files), vectorSearch(memory, worktree)];
}
