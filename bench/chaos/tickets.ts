// What is asked, what the Coder does about it, and what must come of it.
import { PRICE } from './project.ts';

/** A careful Coder makes the call with `again` after it has been told that the first was interrupted. */
export type Call = [tool: string, args: object, again?: object];

export interface Ticket {
  number: number;
  kind: string;
  /** The Coder's replies, in order. */
  steps: Call[][];
  /** Every file that the branch changes, with its content, or null if it is deleted. */
  files: Record<string, string | null>;
  rewards: number[];
  candidates?: number;
  /** What the user says: when the Coder has asked, while it works, or after cancelling it at work. */
  message?: { text: string; when: 'asked' | 'at work' | 'cancelled' };
  /** The model holds this step back until the message is sent, so that the run cannot end before it. */
  heldStep?: number;
  lesson?: string;
}

const write = (path: string, content: string): Call => ['write_file', { path, content }];
const finish = (summary: string): Call => ['finish', { summary }];

type Plan = (number: number, file: string, code: string) => Omit<Ticket, 'number' | 'kind'>;

const KINDS: Record<string, Plan> = {
  clean: (_, file, code) => ({
    steps: [[['read_range', { path: 'src/price.js' }]], [write(file, code)], [['test_runner', {}]], [finish('Add it')]],
    files: { [file]: code },
    rewards: [1.7],
  }),
  duplicate: (number, file, code) => ({
    steps: [
      [write(file, PRICE.replace('formatPrice', 'showAmount').replaceAll('cents', 'amount')), finish('Add a copy')],
      [write(file, code), finish('Reuse formatPrice')],
    ],
    files: { [file]: code },
    rewards: [0.7, 1.7],
    lesson: `Reuse formatPrice for offer ${number}.`,
  }),
  failing: (number, file, code) => ({
    steps: [
      [write('src/price.js', PRICE.replace("'.'", "','")), finish('Use a comma')],
      [write('src/price.js', PRICE), write(file, code), finish('Keep the point')],
    ],
    files: { [file]: code },
    rewards: [0.2, 0.7],
    lesson: `Keep the decimal point for offer ${number}.`,
  }),
  // Each edit still matches after it is made, so a replay would show as a doubled line.
  appending: (number) => {
    const lines = ['a', 'b', 'c', 'd'].map((part) => `${number}${part}\n`);
    const edits = lines.map((line): Call => ['str_replace', { path: 'CHANGES.md', old: 'END', new: `${line}END` }]);
    return {
      steps: [edits.slice(0, 1), edits.slice(1), [finish('Note the changes')]],
      files: { 'CHANGES.md': `${lines.join('')}END\n` },
      rewards: [1.7],
    };
  },
  // The first sleep is for Burnish to end, also when it is killed during the second.
  command: (number) => ({
    steps: [[['run', { command: `sleep 3600 & sleep 1; echo ${number} > stamp.txt` }]], [finish('Stamp it')]],
    files: { 'stamp.txt': `${number}\n` },
    rewards: [1.7],
  }),
  question: (number, file, code) => ({
    steps: [[write(file, code), ['ask_user', { question: 'Is the price right?' }]], [finish('Add it as agreed')]],
    files: { [file]: code },
    rewards: [1.7],
    message: { text: `Yes, ${number} cents.`, when: 'asked' },
  }),
};

/** Each step needs the files that the earlier ones left, and a command that ran twice would double its line. */
function ledger(number: number) {
  const run = (command: string, isDone: string): Call => ['run', { command }, { command: `${isDone} || ${command}` }];
  const append = (line: string, file: string) => run(`echo ${line} >> ${file}`, `grep -qsx ${line} ${file}`);
  return {
    steps: [
      [append(`opened-${number}`, 'CHANGES.md')],
      [['str_replace', { path: 'CHANGES.md', old: `opened-${number}`, new: `opened-${number}\nedited` }]],
      [run('mv CHANGES.md LEDGER.md', 'test -e LEDGER.md')],
      [append('closed', 'LEDGER.md')],
      [finish('Keep a ledger')],
    ] satisfies Call[][],
    files: { 'CHANGES.md': null, 'LEDGER.md': `END\nopened-${number}\nedited\nclosed\n` },
    rewards: [1.7],
  };
}

/** These try what must cross from one machine to another: saved files, messages and cancellations. */
const FLEET_KINDS: Record<string, Plan> = {
  ledger,
  rivals: (number) => ({ ...ledger(number), candidates: 2, rewards: [1.7, 1.7] }),
  told: (number) => ({ ...ledger(number), heldStep: 2, message: { text: `Mind ${number}.`, when: 'at work' } }),
  cancelled: (number) => ({
    ...ledger(number),
    heldStep: 2,
    message: { text: `Go on, ${number}.`, when: 'cancelled' },
  }),
};

/** The kinds take turns. */
export function ticketsUpTo(count: number, { isFleet }: { isFleet: boolean }): Ticket[] {
  const tickets: Ticket[] = [];
  while (tickets.length < count) {
    for (const [kind, plan] of Object.entries({ ...KINDS, ...(isFleet && FLEET_KINDS) })) {
      const number = tickets.length + 1;
      const code = `import { formatPrice } from './price.js';\n\nexport const offer = formatPrice(${number});\n`;
      tickets.push({ number, kind, ...plan(number, `src/offer-${number}.js`, code) });
    }
  }
  return tickets.slice(0, count);
}

/** Whether a tool's result says that a kill cut the call short. */
export const isInterrupted = (result: unknown): boolean => /was interrupted/.test(JSON.stringify(result));

/** The number is on the second line, since other runs are shown the first as an example. */
export const promptOf = ({ number }: Ticket): string => `Show the price of an offer.\nTicket: ${number}`;

export const numberIn = (text: string): number => Number(/Ticket: (\d+)/.exec(text)?.[1]);
