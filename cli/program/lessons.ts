import type { Command } from 'commander';
import { collect, commandsIn } from './parts.ts';

export function addLessonCommands(program: Command): void {
  const lessons = program.command('lessons').description('list, add, edit and retire lessons and their guards');
  const add = commandsIn(lessons, () => import('../commands/learning/lessons.ts'));

  const list = add('list', 'count the corrections, and list the active and proposed lessons', { isDefault: true });
  list.option('--all', 'list the retired ones too');

  add('add <text...>', 'add a lesson of your own, or with a pattern a guard')
    .option('--paths <glob>', 'only for these files (repeatable)', collect)
    .option('--pattern <pattern>', 'reject new code that matches this ast-grep pattern; put it in single quotes')
    .option('--language <language>', "the pattern's: javascript, typescript, tsx, python, go, rust or java");
  add('accept <id>', 'put a proposed lesson to use');
  add('edit <id> <text...>', 'replace a lesson with your own words');
  add('restore <id>', 'bring back a lesson that a person retired');
  add('show <id>', 'print a lesson, with its sources, its guard and the slips that it stopped');
  add('pin <id>', 'keep a lesson from being withheld, replaced or retired');
  add('unpin <id>', 'hand a pinned lesson back to curation');
  add('retire <id>', 'stop recalling a lesson, or decline a proposed one');
  add('advise <id>', "keep a lesson's guard from blocking; the lesson is still given");
  add('enforce <id>', "replay a lesson's guard on the latest commits, and enforce it");
  add('export', 'print the enforced guards as ast-grep YAML').option('--out <file>', 'write them to this file');
}
