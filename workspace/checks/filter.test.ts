import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { narrowCheck, withFilter } from './filter.ts';
import { joinParts } from './parts.ts';

describe('a check with several parts', () => {
  const check = joinParts([
    { folder: 'web', command: 'npm run build && npx vitest' },
    { folder: "al's api", command: 'pytest' },
    { folder: '.', command: 'go test ./...' },
  ]);

  it.each([
    ['web/a.test.ts', '(cd web && npm run build && npx vitest a.test.ts)'],
    ["al's api/tests/test_a.py", "(cd 'al'\\''s api' && pytest tests/test_a.py)"],
    ['web/embed_test.go', 'go test ./web'],
    ['adds', expect.stringMatching(/Pattern=adds.*-k adds.*-run=adds/)],
  ])('is narrowed to %s', async (filter, narrowed) => {
    expect(await narrowCheck(check, { filter, root: import.meta.dirname })).toEqual(narrowed);
  });

  it('runs them all, and fails if one does', () => {
    const run = (...commands: string[]) =>
      spawnSync('sh', ['-c', joinParts(commands.map((command) => ({ folder: '.', command })))], { encoding: 'utf8' });
    expect(run('false', 'echo ran')).toMatchObject({ status: 1, stdout: 'ran\n' });
    expect(run('true', 'true').status).toBe(0);
  });
});

describe('withFilter', () => {
  it.each([
    ['npm test', 'test/a.test.ts', 'npm test -- test/a.test.ts'],
    ['npm run test:unit -- --bail', 'a.test.ts', 'npm run test:unit -- --bail a.test.ts'],
    ['pnpm test', 'test/a.test.ts', 'pnpm test test/a.test.ts'],
    ['yarn test', 'tests', 'yarn test tests'],
    ['npx vitest run', 'sum > adds (twice)', "npx vitest run --testNamePattern='adds \\(twice\\)'"],
    ['npx jest', 'GET /users', "npx jest --testNamePattern='GET /users'"],
    ['npx mocha', 'adds', 'npx mocha --grep=adds'],
    ['node --test test/', 'adds', 'node --test --test-name-pattern=adds test/'],
    ['pytest', 'tests/test_a.py::test_b[1 2]', "pytest 'tests/test_a.py::test_b[1 2]'"],
    ['.venv/bin/python -m pytest', 'TestA::test_b', ".venv/bin/python -m pytest -k 'TestA and test_b'"],
    ['pytest', 'enum or dates', "pytest -k 'enum or dates'"],
    ['go test ./...', 'calc/calc_test.go', 'go test ./calc'],
    ['go test ./...', 'main_test.go', 'go test .'],
    ['go test ./...', 'TestTable/one case', 'go test ./... -run=TestTable/one_case'],
    ['cargo test', 'tests::adds', 'cargo test tests::adds'],
    ['cargo test -- --nocapture', 'tests/api.rs', 'cargo test --test=api -- --nocapture'],
    ['mvn test', 'shop.CartTest.adds', "mvn test '-Dtest=*CartTest#adds' -Dsurefire.failIfNoSpecifiedTests=false"],
    ['./gradlew test', 'src/test/java/CartTest.java', "./gradlew test --tests '*CartTest'"],
    ['cargo test', 'src/cart/mod.rs', 'cargo test cart::'],
  ])('narrows `%s` to %s', (command, filter, narrowed) => {
    expect(withFilter(command, filter)).toBe(narrowed);
  });

  it.each([
    ['make test', 'a.test.ts'],
    ['npm test && pytest', 'a.test.ts'],
    ['pytest | tee log', 'test_a'],
    ['sh -c "python -m pytest -x"', 'test_a'],
    ['pytest', ' '],
    ['pytest', 'a\0b'],
    ['cargo test', 'src/lib.rs'],
    ['npm test', 'a name, for an unknown runner'],
  ])('leaves `%s` as it is for %j', (command, filter) => {
    expect(withFilter(command, filter)).toBe(command);
  });

  it('narrows a package script by name for the runner that it ends with', () => {
    expect(withFilter('npm test', 'adds', { test: 'eslint . && mocha' })).toBe('npm test -- --grep=adds');
    expect(withFilter('pnpm test', 'adds', { test: 'vitest run' })).toBe('pnpm test --testNamePattern=adds');
    expect(withFilter('npm test', 'adds', { test: 'node --test' })).toBe('npm test -- --test-name-pattern=adds');
  });

  it('adds nothing that the end of a script would misread', () => {
    expect(withFilter('npm test', 'a.test.ts', { test: 'vitest run && tsc' })).toBe('npm test');
    expect(withFilter('npm test', 'adds', { test: 'node --test test/' })).toBe('npm test');
  });

  it('never turns a filter into an option', () => {
    expect(withFilter('npm test', '--config=a.ts')).toBe('npm test -- ./--config=a.ts');
    expect(withFilter('npx vitest', '--update')).toBe('npx vitest --testNamePattern=--update');
    expect(withFilter('pytest', '--pdb')).toBe('pytest -k pdb');
    expect(withFilter('pytest', '@options.py')).toBe("pytest './@options.py'");
    expect(withFilter('cargo test', '--release')).toBe('cargo test');
  });

  it('hands shell syntax to the runner as one plain word', () => {
    const filter = 'tests/it\'s $(echo a) `echo b`; "$HOME" *.test.js';
    const printed = execFileSync('sh', ['-c', withFilter("printf '%s\\n' jest", filter)], { encoding: 'utf8' });
    expect(printed).toBe(`jest\n${filter}\n`);
  });
});
