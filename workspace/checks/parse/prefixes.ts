export interface Prefixed {
  prefix: string;
  /** The package's name or, under pnpm, its folder. */
  name: string;
  isFolder: boolean;
  text: string;
}

const PNPM_START = /^\S+ (\S+)\$ /;
const PNPM = /^(?<name>\S+) (?<task>\S+):(?: |$)/;
const TURBO_START = /^[^\s:]+:(\S+): cache (?:miss|hit|bypass)/;
const TURBO = /^(?<name>[^\s:]+):(?<task>\S+):(?: |$)/;
const LERNA_OR_NX_START = /^> (?:nx run )?([^\s:]+):\S+$/;
const LERNA_OR_NX = /^(?<name>[^\s:]+):(?: |$)/;
const SCOPED_NAME = /^@[\w.-]+\/[\w.-]+$/;
const YARN = /^(?:➤ YN0000: )?\[(?<name>[@\w./-]+)\]:(?: |$)/;

/**
 * Gives a function that takes a workspace runner's prefix off one of `lines`. Ordinary output starts with words and a
 * colon too, so most prefixes count only when the runner has announced that task or package.
 */
export function prefixReader(lines: string[]): (line: string) => Prefixed | undefined {
  const announced = (start: RegExp) => new Set(lines.flatMap((line) => start.exec(line)?.[1] ?? []));
  const [scripts, tasks, names] = [announced(PNPM_START), announced(TURBO_START), announced(LERNA_OR_NX_START)];
  const styles: [RegExp, (name: string, task: string) => boolean][] = [
    [PNPM, (_, task) => scripts.has(task)],
    [TURBO, (_, task) => tasks.has(task)],
    [LERNA_OR_NX, (name) => names.has(name) || SCOPED_NAME.test(name)],
    [YARN, () => true],
  ];

  return (line) => {
    for (const [style, isAnnounced] of styles) {
      const match = style.exec(line);
      const { name = '', task = '' } = match?.groups ?? {};
      if (!match || !isAnnounced(name, task)) continue;
      return { prefix: match[0].trimEnd(), name, isFolder: style === PNPM, text: line.slice(match[0].length) };
    }
    return undefined;
  };
}
