import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../test/support/repository.ts';
import { PROMPT_FILE, requirePromptAlone, scriptFor } from './command-line.ts';

const PROMPT = 'Say "$HOME" and \'$(echo no)\' `echo no`; * \\n $& {promptFile}\n  é';

function printed(command, prompt = PROMPT, found = {}) {
  const promptFile = path.join(scratch(), 'the prompt.md');
  writeFileSync(promptFile, prompt);
  const { script, args } = scriptFor(command, { prompt, promptFile, ...found });
  const env = { PATH: process.env.PATH, [PROMPT_FILE]: promptFile };
  return execFileSync('/bin/sh', ['-c', script, 'sh', ...args], { env, input: '', encoding: 'utf8' });
}

test.for([
  'cat',
  'true && cat | cat',
  'cat "$BURNISH_PROMPT_FILE"',
  'cat {promptFile}',
  "cat '{promptFile}'",
  'printf %s "$(cat < "$BURNISH_PROMPT_FILE")"',
  'printf %s {prompt}',
  'printf %s "{prompt}"; cat',
  "printf %s '{prompt}'",
  [['cat']],
  [['cat', '{promptFile}']],
  [['printf', '%s', '{prompt}']],
])('%j gets the prompt once, and letter for letter', (row) => {
  expect(printed(typeof row === 'string' ? row : row[0])).toBe(PROMPT);
});

test('a script that was found elsewhere takes the place of the one that is written', () => {
  const script = path.join(scratch(), 'the agent.sh');
  writeFileSync(script, 'printf %s "$1$A"');
  expect(printed('A=! sh  agent.sh {prompt}', PROMPT, { script })).toBe(`${PROMPT}!`);
  expect(printed(['sh', 'agent.sh', '{prompt}'], PROMPT, { script })).toBe(PROMPT);
});

test('a prompt too long for an argument is replaced by the way to its file', () => {
  expect(printed(['printf', '%s', '{prompt}'], 'é'.repeat(70_000))).toMatch(/Read all of \/.*the prompt\.md/);
});

test('the placeholder is refused within text that an inner shell could run', () => {
  for (const command of ["sh -c 'agent {prompt}'", 'agent "Do: {prompt}"', ['sh', '-c', 'agent {prompt}']]) {
    expect(() => requirePromptAlone(command)).toThrow('must be a whole argument');
  }
  for (const command of ['agent --task={prompt}', ['agent', '--task={prompt}']]) {
    expect(() => requirePromptAlone(command)).not.toThrow();
  }
});
