import type { Command } from 'commander';
import { commandsIn } from './parts.ts';

export function addLessonCommands(program: Command): void {
  const lessons = program.command('lessons').description('list, add, edit, pin and retire lessons');
  const add = commandsIn(lessons, () => import('../commands/learning/lessons.ts'));

  const list = add('list', 'list the active lessons, with their evidence', { isDefault: true });
  list.option('--all', 'list the retired ones too');

  add('add <text...>', 'add a lesson of your own');
  add('edit <id> <text...>', 'replace a lesson with your own words');
  add('restore <id>', 'bring back a lesson that a person retired');
  add('show <id>', 'print a lesson, with the runs that it bore on');
  add('pin <id>', 'keep a lesson from being withheld, replaced or retired');
  add('unpin <id>', 'hand a pinned lesson back to curation');
  add('retire <id>', 'stop recalling a lesson');
}
