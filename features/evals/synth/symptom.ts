// A task's prompt says which tests fail and how. It must not say where the fault is.
import { fenced, joinParagraphs, renderPrompt } from '../../../agents/prompt.ts';
import { plural } from '../../../config/words.ts';
import { belongsToTests } from '../../../graph/judge/hidden-tests.ts';
import { nameOf } from '../../../graph/judge/standard.ts';
import type { Failure } from '../../../shapes/check.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import type { Candidate } from './candidate.ts';
import { linesAround } from './splice.ts';

const MOST_SHOWN = 4;
const MOST_NAMED = 8;
const MOST_LINES = 8;
const LONGEST_LINE = 200;
/** A line of code that is shorter says nothing of its place. */
const TELLING_LINE = 8;
/** From one of these on, a message is a stack trace. */
const TRACE = /^(at .*:\d+|❯ .*:\d+|File ".*", line \d+|Traceback \(most recent|goroutine \d+ |\[signal )/;
const PLACE = /[\w./\\-]+\.(py|go|[cm]?[jt]sx?)(:\d+|", line \d+)/;
const MACHINE_PATH =
  /(?:file:\/\/)?(?<![\w.:/-])\/(?:tmp|var|private|home|root|Users|usr|opt|run|nix)\/[^\s'"`)\]>,:]*/g;
const ADDRESS = /\b0x[0-9a-f]{8,}\b/g;

/** `folders` are this machine's, beside the usual ones. */
export function symptomOf(failures: Failure[], candidate: Candidate, folders: string[]): string {
  const code = linesOf(candidate);
  const files = candidate.splices.map(({ source }) => source.path);
  const tellsPlace = (line: string) =>
    PLACE.test(line) || files.some((file) => line.includes(file)) || code.some((own) => line.includes(own));
  const portable = (line: string) =>
    folders
      .reduce(
        (rest, folder) => rest.replaceAll(`${folder}/`, '…/'),
        line.replace(MACHINE_PATH, (found) => `…/${found.split('/').at(-1)}`),
      )
      .replace(ADDRESS, '0x…');

  const told = failures.map(({ file, test, message }) => {
    const lines = message.split('\n');
    const end = lines.findIndex((line) => TRACE.test(line));
    const kept = lines.slice(0, end === -1 ? undefined : end).filter((line) => !tellsPlace(line));
    return {
      // Go places a panic in the file where it happened.
      name: oneLine(portable(nameOf({ file: file && belongsToTests(file) ? file : undefined, test })), LONGEST_LINE),
      title: oneLine(portable(test ?? ''), LONGEST_LINE),
      message: kept
        .slice(0, MOST_LINES)
        .map((line) => oneLine(portable(line), LONGEST_LINE))
        .join('\n'),
    };
  });
  const tests = [...new Map(told.map((one) => [one.name, one])).values()].sort((a, b) => Number(a.name > b.name) || -1);
  const shown = [...new Map(tests.toReversed().map((one) => [one.message, one])).values()]
    .sort((a, b) => tests.indexOf(a) - tests.indexOf(b))
    .slice(0, MOST_SHOWN);
  const others = tests.filter((one) => !shown.includes(one)).map(({ name }) => `- ${name}`);
  const more = others.length > MOST_NAMED ? [`- and ${others.length - MOST_NAMED} more`] : [];

  const [first] = tests;
  return renderPrompt('synth-task', {
    headline:
      tests.length > 1
        ? `"${first?.title}" and ${plural(tests.length - 1, 'other test')} fail.`
        : `The test "${first?.title}" fails.`,
    failures: joinParagraphs(
      ...shown.map(({ name, message }) => (message ? `${name}\n${fenced(message)}` : name)),
      others.length > 0 && ['These fail too:', ...others.slice(0, MOST_NAMED), ...more].join('\n'),
    ),
  }).toWellFormed();
}

/** The lines that the fault touches, as they were and as they are. */
function linesOf(candidate: Candidate): string[] {
  const texts = candidate.splices.flatMap(({ source, ...splice }) => {
    const { start, end } = linesAround(source.text, splice);
    const now = source.text.slice(start, splice.start) + splice.text + source.text.slice(splice.end, end);
    return [source.text.slice(start, end), now];
  });
  return texts
    .flatMap((text) => text.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line.length >= TELLING_LINE);
}
