import { expect, test } from 'vitest';
import { createProgram } from '../program.ts';

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

/** Parses as the command does, but runs nothing. Gives what was printed, and the command that would have run. */
async function parse(words) {
  const parsed = { printed: '', called: undefined, failed: false };
  const write = (text) => {
    parsed.printed += text;
  };
  const program = createProgram();
  for (const command of withSubcommands(program)) command.configureOutput({ writeOut: write, writeErr: write });
  const stop = new Error('Parsed');
  program.hook('preAction', (_, command) => {
    parsed.called = nameOf(command);
    throw stop;
  });
  await program.parseAsync(words, { from: 'user' }).catch((error) => {
    parsed.failed = error !== stop && error.exitCode !== 0;
  });
  return parsed;
}

test('every command has examples in its help, and each parses as a call of that command', async () => {
  for (const name of withSubcommands(createProgram()).map(nameOf)) {
    const { printed } = await parse([...name.split(' ').slice(1), '--help']);
    const [, section = ''] = printed.split(/^Examples?:$/m);
    const examples = [...section.matchAll(/(?:^ +|\| )(?:\w+=\S+ )*burnish (.*)/gm)].map(([, example]) => example);
    expect(examples, name).not.toEqual([]);

    for (const example of examples) {
      const words = example
        .replace(/ {2,}.*| [|>#] .*/, '')
        .match(/"[^"]*"|'[^']*'|\S+/g)
        .map((word) => word.replace(/^["']|["']$/g, ''));
      const { failed, printed, called = name } = await parse(words);
      expect({ example, failed, printed }).toMatchObject({ failed: false });
      expect(called, example).toContain(name);
    }
  }
});

test('the top-level help starts with the demo, and has every command under a heading', async () => {
  const { printed } = await parse(['--help']);
  expect(printed).toMatch(/Getting started:\n +demo .*Making changes:\n +run /s);
  expect(printed).toMatch(/\nMore:\n +help .*\n\nExamples:/);
});

test('a mistyped command gets a suggestion, also where its group has a default', async () => {
  const suggestions = { reveiw: 'review', 'eval comapre': 'compare', 'triage alert': 'alerts', 'lessons ad x': 'add' };
  for (const [typed, meant] of Object.entries(suggestions)) {
    expect(await parse(typed.split(' '))).toMatchObject({
      failed: true,
      printed: expect.stringContaining(`Did you mean ${meant}?`),
    });
  }
  expect(await parse(['lessons', '--repo', 'shop', '--all'])).toMatchObject({ called: 'burnish lessons list' });
});

test("a migration's later commands list only the options that they take", async () => {
  const { printed } = await parse(['batch', 'approve', '--help']);
  expect(printed).toMatch(/--max-failures.*--repo/s);
  expect(printed).not.toContain('--files');
  expect((await parse(['batch', 'list', '--help'])).printed).not.toContain('--max-failures');
});
