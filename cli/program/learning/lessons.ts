import type { Command } from 'commander';
import { calling } from '../parts.ts';

const commands = () => import('../../commands/learning/lessons.ts');

const ACTIONS = [
  ['pin', 'keep a lesson from being withheld, replaced or retired'],
  ['unpin', 'hand a pinned lesson back to curation'],
  ['retire', 'stop recalling a lesson'],
] as const;

export function addLessonCommands(program: Command): void {
  const lessons = program.command('lessons').description('list, add, edit, pin and retire lessons');

  lessons
    .command('list', { isDefault: true })
    .description('list the active lessons, with their evidence')
    .option('--all', 'list the retired ones too')
    .action(calling(async () => (await commands()).list));

  lessons
    .command('add')
    .description('add a lesson of your own')
    .argument('<text...>')
    .action(calling(async () => (await commands()).add));

  lessons
    .command('edit')
    .description('replace a lesson with your own words')
    .argument('<id>')
    .argument('<text...>')
    .action(calling(async () => (await commands()).edit));

  lessons
    .command('restore')
    .description('bring back a lesson that a person retired')
    .argument('<id>')
    .action(calling(async () => (await commands()).restore));

  lessons
    .command('show')
    .description('print a lesson, with the runs that it bore on')
    .argument('<id>')
    .action(calling(async () => (await commands()).show));

  for (const [action, description] of ACTIONS) {
    lessons
      .command(action)
      .description(description)
      .argument('<id>')
      .action(calling(async () => (await commands()).change(action)));
  }
}
