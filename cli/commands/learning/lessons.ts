import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { getLessonCode, listCorrections } from '../../../app/learning/corrections.ts';
import * as lessons from '../../../app/learning/lessons.ts';
import { messageOf, Problem } from '../../../config/problem.ts';
import { validate } from '../../../config/validation.ts';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import { LessonText } from '../../../shapes/learning/lesson.ts';
import { type CommonOptions, NO_LIMIT, type Result, toId } from '../../command.ts';
import { checkoutOf, command, withContext } from '../../context.ts';
import { formatHistory, formatLesson, formatLessons, formatTotals, formatWithGuard } from '../../output/lesson.ts';
import { progress } from '../../output/terminal.ts';

const LISTED_SLIPS = 5;

const byId = (_: CommonOptions, id: string) => ({ id: toId(id) });
const toText = (written: string) => validate(LessonText, written, 'The lesson');

export function list(options: CommonOptions & { all?: boolean }): Promise<Result> {
  return withContext(options, async (context) => {
    const withStatus = async (status?: 'active' | 'proposed') =>
      (await lessons.listLessons.run({ status, limit: NO_LIMIT }, context)).items;
    const items = options.all
      ? await withStatus()
      : [...(await withStatus('proposed')), ...(await withStatus('active'))];
    const { totals } = await listCorrections.run({ limit: 1 }, context);

    const remedy = 'Runs and your corrections teach them, and `burnish lessons add TEXT` adds one.';
    const none = `${await checkoutOf(options)} has no ${options.all ? '' : 'active '}lessons. ${remedy}`;
    const lead = totals.given > 0 || items.length > 0 ? `${formatTotals(totals)}\n\n` : '';
    return {
      json: { corrections: totals, items, nextCursor: null },
      text: lead + (items.length > 0 ? formatLessons(items) : none),
    };
  });
}

interface AddOptions extends CommonOptions {
  paths?: string[];
  pattern?: string;
  language?: string;
}

export const add = command(lessons.addLesson, {
  input: (options: AddOptions, text) =>
    validate(
      lessons.addLesson.input,
      { text: toText(text), paths: options.paths, guard: ruleOf(options) },
      'The lesson',
    ),
  text: formatWithGuard,
});

function ruleOf({ pattern, language }: AddOptions): GuardRule | undefined {
  if (pattern === undefined && language === undefined) return undefined;
  const example = "as in: --pattern 'console.log($$$)' --language typescript";
  if (!pattern?.trim() || !language)
    throw new Problem('invalid', `A guard needs both a pattern and its language, ${example}`);
  // Between double quotes, a shell makes its process id of `$$`. What is left often parses, and matches nothing.
  if (/\b\d+\$(?![\w$])/.test(pattern)) {
    throw new Problem('invalid', `Your shell has made ${pattern} of the pattern. Put it in single quotes, ${example}`);
  }
  return { language, rule: { pattern } };
}

export const edit = command(lessons.editLesson, {
  input(_, idAndText) {
    const [id = '', ...words] = idAndText.trim().split(' ');
    return { id: toId(id), text: toText(words.join(' ')) };
  },
  text: formatLesson,
});

export function show(options: CommonOptions, written = ''): Promise<Result> {
  return withContext(options, async (context) => {
    const id = toId(written);
    const lesson = await lessons.getLesson.run({ id }, context);
    const code = await getLessonCode.run({ id, slips: LISTED_SLIPS }, context);
    return { json: { ...lesson, ...code }, text: formatHistory(lesson, code) };
  });
}

export const accept = command(lessons.acceptLesson, { input: byId, text: formatWithGuard });
export const pin = command(lessons.pinLesson, { input: byId, text: formatLesson });
export const unpin = command(lessons.unpinLesson, { input: byId, text: formatLesson });
export const retire = command(lessons.retireLesson, { input: byId, text: formatLesson });
export const restore = command(lessons.restoreLesson, { input: byId, text: formatLesson });
export const advise = command(lessons.makeGuardAdvice, { input: byId, text: formatWithGuard });
export const enforce = command(lessons.enforceGuard, { input: byId, text: formatWithGuard });

export { exportGuards as export };

async function exportGuards(options: CommonOptions & { out?: string }): Promise<Result> {
  const { out } = options;
  const yaml = await withContext(options, (context) => lessons.exportGuards.run({}, context));
  if (!yaml) progress('No guard is enforced. `burnish lessons add TEXT --pattern P --language L` adds one.');
  if (!out) return { json: { yaml }, text: Buffer.from(yaml) };

  try {
    await mkdir(path.dirname(out), { recursive: true });
    await writeFile(out, yaml);
  } catch (error) {
    throw new Problem('invalid', `${out} cannot be written: ${messageOf(error)}. Give --out the name of a file.`);
  }
  return { json: { yaml, file: path.resolve(out) }, text: `Wrote ${out}. To run it: ast-grep scan --rule ${out}` };
}
