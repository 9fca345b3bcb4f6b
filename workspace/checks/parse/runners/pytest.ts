import { blocksOf } from '../blocks.ts';
import { type Finding, placeInStack } from '../finding.ts';

/** Not `_ _ _`, which divides the frames of one traceback. */
const SECTION = /^_+ (?!_ )(?:ERROR at \w+ of )?(?<title>.+) _+$/;
const SECTION_END = /^(=+ |-+ Captured )/;
const FRAME = /^(?<file>[^\s:][^:]*\.py):(?<line>\d+):(?: |$)/;
const SYNTAX_ERROR_FRAME = /^E +File "(?<file>[^"]+)", line (?<line>\d+)/;
const SUMMARY = /^(?:FAILED|ERROR) (?<file>[^:]+?\.py)(?:::(?<test>[^[ ]+(?:\[.*?\])?))?(?: - (?<text>.*))?$/;
/** Marks a column of the line above, which means nothing once that line loses its indentation. */
const POINTER = /^E +\?[ ^+-]*$/;
const COLLECTING = 'ERROR collecting ';

/** Tracebacks say most. The summary adds the failures whose traceback is missing, or was cut out. */
export function pytest(lines: string[]): Finding[] {
  const traced = tracebacks(lines);
  const listed = summary(lines);
  const tracedIds = new Set(traced.map(idOf));
  const listedIds = new Set(listed.map(idOf));
  // A failure in a shared fixture or an inherited test is traced to another file than it is listed under.
  const tracedElsewhere = new Set(traced.filter((found) => !listedIds.has(idOf(found))).map(({ test }) => test));
  return [...traced, ...listed.filter((found) => !tracedIds.has(idOf(found)) && !tracedElsewhere.has(found.test))];
}

function idOf({ file, test }: Finding): string {
  return `${file}::${test}`;
}

function tracebacks(lines: string[]): Finding[] {
  const conftest = blocksOf(lines, /^ImportError while loading conftest/, /^$/);
  return [...conftest, ...blocksOf(lines, SECTION, SECTION_END)].flatMap(({ heading: { title = '' }, body }) => {
    const errorLines = body.filter((line) => line.startsWith('E ') && !POINTER.test(line));
    if (errorLines.length === 0) return [];
    const message = errorLines.map((line) => line.slice(1)).join('\n');
    if (!title.startsWith(COLLECTING)) return { test: nodeName(title), ...placeInStack(body, FRAME), message };
    const file = title.slice(COLLECTING.length);
    return { ...placeInStack(body, SYNTAX_ERROR_FRAME, file), ...placeInStack(body, FRAME, file), message };
  });
}

/** A heading has `Class.test[a.b]` where the node id, which pytest accepts back, has `Class::test[a.b]`. */
function nodeName(title: string): string {
  return title.replace(/^[^[]*/, (name) => name.replaceAll('.', '::'));
}

function summary(lines: string[]): Finding[] {
  return lines.flatMap((line) => {
    const { file, test, text = '' } = SUMMARY.exec(line)?.groups ?? {};
    return file ? { test, file, message: text } : [];
  });
}
