import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../test/support/properties.ts';
import { fileToolsOn, folderWith, v4a } from '../../test/support/unit.ts';
import { fromRaw, toRaw } from '../../workspace/raw-text.ts';
import { BOM } from './lines.ts';

// Files are raw here too. There are few texts, so that lines repeat, and some look like parts of a patch.
const ASCII = ['a', 'b', '', '  a', '\ta', 'a ', '}', '-- a', '++ b', '@@ x', '\\ y', '*** End Patch', '```', '$&'];
const TEXTS = [...ASCII, ...['voilà', '日本 😀', '\u2028'].map(toRaw)];
const LEGACY = ['caf\xe9', 'caf\xe8', '\x93\xfa'];

const linesFrom = (texts: string[], ends: string[], maxLength: number) =>
  fc.array(fc.record({ text: fc.constantFrom(...texts), end: fc.constantFrom(...ends) }), { maxLength, size: 'max' });
const join = (lines: { text: string; end: string }[]) => lines.map(({ text, end }) => text + end).join('');

/** A file in which `removed` lies between `head` and `tail`, and is to become `added`. */
const editsWith = (...styles: string[][]) =>
  fc.tuple(fc.constantFrom(...styles), fc.boolean()).chain(([ends, isLegacy]) => {
    const kept = isLegacy ? [...ASCII, ...LEGACY] : TEXTS;
    const changed = linesFrom(isLegacy ? ASCII : TEXTS, ends, 4);
    return fc.record({
      ends: fc.constant(ends),
      bom: fc.constantFrom('', '', BOM),
      head: linesFrom(kept, ends, 8),
      removed: changed,
      added: changed,
      tail: linesFrom(kept, ends, 8),
      unended: fc.constantFrom('', 'last'),
    });
  });
const ANY_ENDS = editsWith(['\n'], ['\r\n'], ['\r'], ['\n', '\r\n']);

async function fixture() {
  const tools = await fileToolsOn({ f: '' });
  /** Runs an edit on a file that holds `before`. A refusal must be the model's to mend, and must write nothing. */
  async function attempt(before: string, edit: () => Promise<{ content: string; errorClass?: string }>) {
    writeFileSync(tools.at('f'), before, 'latin1');
    const { content, errorClass } = await edit();
    const after = readFileSync(tools.at('f'), 'latin1');
    if (!errorClass) return { after };
    expect({ errorClass, after }, content).toEqual({ errorClass: 'InvalidArguments', after: before });
    return { refusal: content };
  }
  return { ...tools, attempt };
}

describe("git's diff of two files", () => {
  async function expectApplied(context: number, pairs: fc.Arbitrary<[string, string]>) {
    const { patch, attempt } = await fixture();
    const cwd = await folderWith({ 'a/f': '', 'b/f': '' });
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
    const property = fc.asyncProperty(pairs, async ([before, after]) => {
      fc.pre(before !== after);
      writeFileSync(`${cwd}/a/f`, before, 'latin1');
      writeFileSync(`${cwd}/b/f`, after, 'latin1');
      const args = ['diff', '--no-index', '--no-prefix', `--unified=${context}`, 'a/f', 'b/f'];
      const diff = spawnSync('git', args, { cwd, env, encoding: 'utf8' }).stdout;
      const result = await attempt(before, () => patch(diff));
      // Text cannot carry legacy bytes, so a diff that adds a line of them must be refused.
      if (/^\+[^\n]*\uFFFD/m.test(diff)) expect(result.refusal).toContain('UTF-8');
      else expect(result, diff).toEqual({ after });
    });
    await fc.assert(property, seeded(60));
  }
  const sides = ({ bom, head, removed, added, tail, unended }): [string, string] => [
    bom + join([...head, ...removed, ...tail]) + unended,
    bom + join([...head, ...added, ...tail]) + unended,
  ];

  it('makes a change, whatever the encoding and line ends', () => expectApplied(3, ANY_ENDS.map(sides)));

  it('makes a change without context', () => expectApplied(0, editsWith(['\n'], ['\r\n']).map(sides)));

  it('turns any file into any other', () => {
    const lines = linesFrom([...TEXTS, 'x\ry'], ['\n', '\n', '\r\n'], 20).map(join);
    const file = fc.tuple(fc.constantFrom('', BOM), lines, fc.constantFrom('', 'a', 'a\r')).map((all) => all.join(''));
    return expectApplied(1, fc.tuple(file, file));
  });
});

describe('an edit written with LF', () => {
  /** In a file with mixed ends, the new lines may have either. */
  function expectOnlyItsLinesChanged(after: string, { ends, bom, head, added, tail, unended }) {
    const [start, end] = [bom + join(head), join(tail) + unended];
    expect([after.slice(0, start.length), after.slice(after.length - end.length)]).toEqual([start, end]);
    const simplify = (raw: string) => (ends.length > 1 ? raw.replaceAll('\r\n', '\n') : raw);
    expect(simplify(after.slice(start.length, after.length - end.length))).toBe(simplify(join(added)));
  }
  const asShown = (lines: { text: string }[], mark = '') => lines.map(({ text }) => mark + fromRaw(text));
  const changes = ANY_ENDS.filter(
    ({ removed, added }) => removed.length > 0 && `${asShown(removed, '-')}` !== `${asShown(added, '-')}`,
  );
  const before = ({ bom, head, removed, tail, unended }) => bom + join([...head, ...removed, ...tail]) + unended;

  it('changes only its own lines as a V4A patch, or is refused when they are there twice', async () => {
    const { patch, attempt } = await fixture();
    const property = fc.asyncProperty(changes, fc.nat(3), async (edit, context) => {
      const { head, removed, added, tail } = edit;
      const [above, below] = [head.slice(Math.max(head.length - context, 0)), tail.slice(0, context)];
      const hunk = [...asShown(above, ' '), ...asShown(removed, '-'), ...asShown(added, '+'), ...asShown(below, ' ')];
      const { after, refusal } = await attempt(before(edit), () => patch(v4a('*** Update File: f', '@@', ...hunk)));
      if (after === undefined) expect(refusal).toContain('several places');
      else expectOnlyItsLinesChanged(after, edit);
    });
    await fc.assert(property, seeded(200));
  });

  it('changes only its own lines in str_replace, and is refused just when they are there twice', async () => {
    const { strReplace, attempt } = await fixture();
    const property = fc.asyncProperty(changes, async (edit) => {
      const [old = '', text] = [edit.removed, edit.added].map((lines) => [...asShown(lines), ''].join('\n'));
      const { after, refusal } = await attempt(before(edit), () => strReplace({ path: 'f', old, new: text }));
      const shown = fromRaw(before(edit)).replace(/\r\n?/g, '\n');
      if (shown.indexOf(old) === shown.lastIndexOf(old)) expectOnlyItsLinesChanged(after ?? `${refusal}`, edit);
      else expect(refusal).toContain('more than once');
    });
    await fc.assert(property, seeded(200));
  });
});

it('garbage is applied or refused, and is never taken for a bug', async () => {
  const { patch, strReplace, attempt } = await fixture();
  const name = fc.oneof(
    fc.constantFrom('f', 'a/f', 'b/f', 'f/g', '', '.', '..', '"\\0"', 'n'.repeat(300)),
    fc.string(),
  );
  const header = fc.constantFrom('--- ', '+++ ', 'diff --git a/f ', '*** Update File: ', '*** Add File: ', 'new mode ');
  const line = fc.oneof(
    fc.tuple(header, name).map((parts) => parts.join('')),
    fc.constantFrom('@@', '@@ a', '@@ -0,0 +1 @@', `@@ -${'9'.repeat(400)} @@`, '\\', '*** End of File', '\r'),
    fc.constantFrom('-a', ' a', '+b', '-b', ''),
    fc.string({ unit: 'binary' }).map((text) => `+${text}`),
  );
  const start = fc.constantFrom('', '--- a/f\n+++ b/f\n@@\n', '*** Update File: f\n');
  const property = fc.asyncProperty(start, fc.array(line), name, async (first, lines, path) => {
    await attempt('a\nb\r\na', () => patch(first + lines.join('\n')));
    await attempt('a\nb\r\na', () => strReplace({ path, old: lines.join('\n'), new: first }));
  });
  await expect(fc.assert(property, seeded(100))).resolves.toBeUndefined();
});
