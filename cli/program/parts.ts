import { type Command, InvalidArgumentError } from 'commander';
import { EXIT, type Result } from '../command.ts';
import { printJson, printLine } from '../output/terminal.ts';

/** A command is loaded only when it is called, so that none pays for another's libraries. */
export function calling<Options>(
  load: () => Promise<(options: Options, argument?: string) => Promise<Result | undefined>>,
) {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const result = await (await load())(options as Options, this.args.length > 0 ? this.args.join(' ') : undefined);
    if (!result) return;
    if (options.json) printJson(result.json);
    else if (typeof result.text === 'string') printLine(result.text);
    else process.stdout.write(result.text);
    process.exitCode = result.exitCode ?? EXIT.done;
  };
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function amount(text: string): number {
  const dollars = Number(text.replace(/^\$/, ''));
  if (Number.isFinite(dollars) && dollars > 0) return dollars;
  throw new InvalidArgumentError('Give an amount of dollars above 0, such as 2.50.');
}
