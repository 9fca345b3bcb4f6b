import { blocksOf, textBefore } from '../blocks.ts';
import { type Finding, placeInStack, V8_FRAME } from '../finding.ts';

/** A project's name may come before the path, and a duration after it. */
const FILE = /^ ?(?<verdict>FAIL|PASS) +(?:\S.*? )??(?:\.\/)?(?<file>\S+\.[cm]?[jt]sx?)(?: \([^()]*\))?$/;
const TEST = /^ {2}● (?<title>.+)$/;
const NOT_A_TEST = /^(Console|Validation Warning:?|Deprecation Warning:?)$/;
const SUMMARY = /^(Test Suites:|Summary of all failing tests)/;
const SOURCE_OR_STACK = /^ +((> +)?\d+ \||at )/;

export function jest(lines: string[]): Finding[] {
  const failedFiles = blocksOf(lines, FILE, SUMMARY).filter(({ heading }) => heading.verdict === 'FAIL');
  return failedFiles.flatMap(({ heading, body }) => failuresIn(heading.file, body));
}

function failuresIn(file: string | undefined, lines: string[]): Finding[] {
  return blocksOf(lines, TEST, /^\S/).flatMap(({ heading: { title = '' }, body }) => {
    if (NOT_A_TEST.test(title)) return [];
    return {
      test: title === 'Test suite failed to run' ? undefined : title.replaceAll(' › ', ' > '),
      ...placeInStack(body, V8_FRAME, file),
      message: textBefore(body, SOURCE_OR_STACK),
    };
  });
}
