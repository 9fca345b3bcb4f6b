import { LINES } from '../../agents/briefing.ts';
import { lineOfLesson } from '../../agents/lessons.ts';
import { bullets, joinParagraphs, nameAndPlace } from '../../agents/prompt.ts';
import * as operations from '../../app/code/brief.ts';
import { Problem } from '../../config/problem.ts';
import { validate } from '../../config/validation.ts';
import type { Brief } from '../../shapes/brief.ts';
import { isKeptByPerson } from '../../shapes/learning/lesson.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import type { CommonOptions } from '../command.ts';
import { command } from '../context.ts';
import { paint } from '../output/terminal.ts';
import { indent, table } from '../output/words.ts';

export const brief = command(operations.brief, {
  input({ ref }: CommonOptions & { ref?: string; full?: boolean }, request) {
    if (request.trim()) return validate(operations.BriefRequest, { request, ref }, 'Cannot brief');
    throw new Problem('invalid', 'The request is blank. Say what you want: burnish brief "Add a CSV export"');
  },
  text: (found, { full }) => (full ? found.text : formatBrief(found)) || 'Nothing bears on that. Try other words.',
});

function formatBrief({ files, precedents, helpers, example, conventions, rules, notes, lessons, omitted }: Brief) {
  const part = (heading: string, body: string) => body && `${paint('bold', heading)}\n${indent(body)}`;
  return joinParagraphs(
    part('Likely files', table(files.map(({ file, why }) => [file, paint('dim', why)]))),
    part('Precedents', precedents.map(LINES.precedent).join('\n')),
    part('Example to follow', example ?? ''),
    part('Helpers', helpers.map(nameAndPlace).join('\n')),
    part('Rules', rules.join('\n')),
    part('Conventions', bullets(conventions.map(LINES.convention))),
    part('Notes', bullets(notes.map(({ path, text }) => `(${path}) ${oneLine(text, 160)}`))),
    part('Corrections', bullets(lessons.filter(isKeptByPerson).map(lineOfLesson))),
    part('Corrections that did not fit', table(omitted.map(({ id, text }) => [id, oneLine(text)]))),
    part('Lessons from runs', bullets(lessons.filter((lesson) => !isKeptByPerson(lesson)).map(lineOfLesson))),
  );
}
