import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTallies } from '../../../../workspace/checks/parse/tally.ts';
import { idFinder, namingLines, RESULTS_IN_PERL, resultsIn } from './results.ts';

const RECORDED = new URL('../../../../workspace/checks/parse/tally-fixtures/', import.meta.url);
const recorded = (name) => readFileSync(new URL(name, RECORDED), 'utf8');

test.each(readdirSync(RECORDED))('the container reads %s as the export does', (name) => {
  const lines = execFileSync('perl', ['-0777', '-ne', RESULTS_IN_PERL], { input: recorded(name), encoding: 'utf8' });
  const statuses = new Map(Array.from(lines.matchAll(/^\[(\w+)\] (.*)$/gm), ([, status, id]) => [id, status]));
  const { passed, failed } = resultsIn(recorded(name));
  expect([...passed].filter((id) => statuses.get(id) !== 'PASSED')).toEqual([]);
  expect([...failed].filter((id) => statuses.get(id) !== 'FAILED')).toEqual([]);
});

test.each(['pytest.txt', 'cargo-test.txt'])('finds as many passes in %s as the runner counts', (name) => {
  const [{ ran, failed }] = readTallies(recorded(name));
  expect(resultsIn(recorded(name)).passes).toBe(ran - failed);
});

test("finds a runner's id for a test as Burnish names it", () => {
  const idsOf = idFinder([
    'tests/test_a.py::TestOne::test_it[1.5-a b]',
    'tests/test_a.py::TestOne::test_it[2]',
    'tests/test_b.py::TestOne::test_it[2]',
    'test_sum (tests.test_cli.CliTest.test_sum)',
    'test_sum (tests.test_old.OldTest)',
    'TestParse/empty',
    'TestFormat/empty',
    'test/a.test.ts > join > keeps a.b',
  ]);
  expect(idsOf('tests/test_b.py > TestOne::test_it[2]')).toEqual(['tests/test_b.py::TestOne::test_it[2]']);
  expect(idsOf('tests/test_a.py > TestOne::test_it')).toHaveLength(2);
  expect(idsOf('tests/test_old.py > OldTest.test_sum')).toEqual(['test_sum (tests.test_old.OldTest)']);
  expect(idsOf('parse_test.go > TestParse/empty')).toEqual(['TestParse/empty']);
  expect(idsOf('test/a.test.ts > join > keeps a.b')).toEqual(['test/a.test.ts > join > keeps a.b']);
  expect(idsOf('test/a.test.ts > another')).toEqual([]);
});

test('asks a runner for names through its script, and then by itself', () => {
  expect(namingLines('npm test', ['eslint .', 'jest --ci'], '/nowhere')).toEqual([
    'npm test -- --verbose',
    'PATH="$PWD/node_modules/.bin:$PATH" jest --ci --verbose',
    'npm test',
  ]);
});
