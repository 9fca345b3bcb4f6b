import { blocksOf, textBefore } from '../blocks.ts';
import { type Finding, placeInStack } from '../finding.ts';
import { shorten } from '../message.ts';

const FAIL = /^ FAIL {2}(?<title>.+)$/;
const UNHANDLED = /^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error|Startup Error) ⎯+$/;
const RULE_OFF = /^⎯/;
/** With colour, a project's name has padding in place of its bars. */
const PROJECT = /^(\|[^|]*\| | \S+ {2})/;
const FRAME = /^ ❯ (?:[^ ]+ )*?(?<file>[^ :]+):(?<line>\d+):\d+$/;
const STACK = /^( ❯ | +at )/;
const MAX_FRAMES = 20;

export function vitest(lines: string[]): Finding[] {
  const findings: Finding[] = [];
  // Tests that fail alike are listed together, above one copy of the error.
  let waiting: string[] = [];
  for (const { heading, body } of blocksOf(lines, FAIL, RULE_OFF)) {
    waiting.push(heading.title ?? '');
    if (body.length === 0) continue;
    const message = shorten(textBefore(body, STACK));
    const frames = body.filter((line) => FRAME.test(line)).slice(0, MAX_FRAMES);
    for (const title of waiting) findings.push({ ...testOf(title, frames), message });
    waiting = [];
  }
  const unhandled = blocksOf(lines, UNHANDLED, RULE_OFF).map(({ body }) => ({
    ...placeInStack(body, FRAME),
    message: textBefore(body, STACK),
  }));
  return [...findings, ...unhandled];
}

function testOf(title: string, frames: string[]): Omit<Finding, 'message'> {
  const [fileAndSuffix = '', ...names] = title.replace(PROJECT, '').split(' > ');
  const [file] = fileAndSuffix.split(' [ ');
  return { test: names.join(' > '), ...placeInStack(frames, FRAME, file) };
}
