import type { Memory } from '../../memory/memory.ts';
import { createTurns } from '../../workspace/git/locks.ts';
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

/** The tools that every agent with a worktree has. The calls of one reply to them run side by side. */
export function readOnlyTools({ worktree, files, memory }: Workbench): Tool[] {
  const tools = [readRange(files), grep(files), listFiles(files), oneAtATime(vectorSearch(memory, worktree))];
  return tools.map((tool) => ({ ...tool, parallel: true }));
}

/** A search takes a snapshot, and the worktree has one index to take it through. */
function oneAtATime(tool: Tool): Tool {
  const inTurn = createTurns();
  return { ...tool, call: (call) => inTurn(() => tool.call(call)) };
}
