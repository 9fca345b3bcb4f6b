import type { Command } from 'commander';
import { collect, commandsIn } from './parts.ts';

export function addLessonCommands(program: Command): void {
  const lessons = program.command('lessons').description('list, add, edit, pin and retire lessons');
  const add = commandsIn(lessons, () => import('../commands/learning/lessons.ts'));

  const list = add('list', 'count the corrections, and list the active and proposed lessons', { isDefault: true });
  list.option('--all', 'list the retired ones too');

  add('add <text...>', 'add a lesson of your own').option(
    '--paths <glob>',
    'only for these files (repeatable)',
    collect,
  );
  add('accept <id>', 'put a proposed lesson to use');
  add('edit <id> <text...>', 'replace a lesson with your own words');
  add('restore <id>', 'bring back a lesson that a person retired');
  add('show <id>', 'print a lesson, with its sources, its guard and the slips that it stopped');
  add('pin <id>', 'keep a lesson from being withheld, replaced or retired');
  add('unpin <id>', 'hand a pinned lesson back to curation');
  add('retire <id>', 'stop recalling a lesson, or decline a proposed one');
}
