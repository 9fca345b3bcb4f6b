// A task's prompt says which tests fail and how. It must not say where the fault is.
import { bullets, fenced, joinParagraphs, renderPrompt } from '../../../agents/prompt.ts';
import { groupBy } from '../../../config/group-by.ts';
import { firstOf, plural } from '../../../config/words.ts';
import { nameOf } from '../../../graph/judge/standard.ts';
import type { Failure } from '../../../shapes/check.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { linesAround } from '../../../workspace/splice.ts';
import { belongsToTests } from '../../../workspace/test-files.ts';
import type { SourceSplice } from './candidate.ts';

const MOST_SHOWN = 4;
const MOST_LISTED = 8;
const MOST_LINES = 8;
const LONGEST_LINE = 200;
/** A line of code that is shorter says nothing of its place. */
const TELLING_LINE = 8;
/** From one of these on, a message is a stack trace. */
const TRACE = /^(at .*:\d+|❯ .*:\d+|File ".*", line \d+|Traceback \(most recent|goroutine \d+ |\[signal )/;
const PLACE = /\.(py|go|[cm]?[jt]sx?)(:\d+|", line \d+)/;
const MACHINE_PATH =
  /(?:file:\/\/|(?<![\w.:/-]))\/(?:tmp|var|private|home|root|Users|usr|opt|run|nix)\/[^\s'"`)\]>,:]*/g;
const ADDRESS = /\b0x[0-9a-f]{8,}\b/g;

/** `folders` are this machine's, beside the usual ones. */
export function symptomOf(failures: Failure[], fault: SourceSplice[], folders: string[]): string {
  const clues = [...fault.map(({ source }) => source.path), ...fault.flatMap(linesOf)];
  const tellsPlace = (line: string) => PLACE.test(line) || clues.some((clue) => line.includes(clue));

  function portable(line: string): string {
    const unplaced = line.replace(MACHINE_PATH, (found) => `…/${found.split('/').at(-1)}`).replace(ADDRESS, '0x…');
    const hide = (rest: string, folder: string) => (folder.length > 1 ? rest.replaceAll(folder, '…') : rest);
    return oneLine(folders.reduce(hide, unplaced), LONGEST_LINE).replace(/\p{Cc}/gu, escaped);
  }

  const told = failures.map(({ file, test = '', message }) => {
    const lines = message.split('\n');
    const traceAt = lines.findIndex((line) => TRACE.test(line));
    const kept = lines.slice(0, traceAt === -1 ? undefined : traceAt).filter((line) => !tellsPlace(line));
    // Go places a panic in the file where it happened.
    const name = portable(nameOf({ file: file && belongsToTests(file) ? file : undefined, test }));
    return { name, title: portable(test), message: kept.slice(0, MOST_LINES).map(portable).join('\n') };
  });
  const tests = firstOfEach(told, 'name').sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const shown = firstOfEach(tests, 'message').slice(0, MOST_SHOWN);
  const others = tests.filter((one) => !shown.includes(one)).map(({ name }) => name);

  const title = `"${tests[0]?.title}"`;
  const rest = tests.length - 1;
  const headline = rest > 0 ? `${title} and ${plural(rest, 'other test')} fail.` : `The test ${title} fails.`;
  const account = joinParagraphs(
    ...shown.map(({ name, message }) => (message ? `${name}\n${fenced(message)}` : name)),
    others.length > 0 && `These fail too:\n${bullets(firstOf(others, MOST_LISTED))}`,
  );
  return renderPrompt('synth-task', { headline, failures: account }).toWellFormed();
}

const escaped = (control: string) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;

function firstOfEach<T>(items: T[], key: keyof T): T[] {
  return [...groupBy(items, (item) => item[key]).values()].map(([first]) => first);
}

/** The lines that it touches, as they were and as they are. */
function linesOf({ source: { text }, ...splice }: SourceSplice): string[] {
  const { start, end } = linesAround(text, splice);
  const broken = text.slice(start, splice.start) + splice.text + text.slice(splice.end, end);
  const lines = `${text.slice(start, end)}\n${broken}`.split('\n').map((line) => line.trim());
  return lines.filter((line) => line.length >= TELLING_LINE);
}
