const TEST_FOLDER = /(^|\/)(tests?|__tests__|e2e)\/|^specs?\//i;
const TEST_NAME =
  /(^|\/)(test_[^/]*\.py|conftest\.py|tests?\.\w+|[^/]*[._-](test|spec)\.\w+|[^/]*_tests\.rs|[^/]*Tests?\.java)$/;

/** Whether a path holds tests, by the naming habits of the common test runners. */
export function isTestFile(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_NAME.test(file);
}

const TEST_SUPPORT = /(^|\/)(__snapshots__|__mocks__|test[-_]?(helpers?|utils?|support))(\/|\.\w+$)|\.test-d\.ts$/i;

/** Tests, and their fixtures, snapshots and helpers. */
export function belongsToTests(file: string): boolean {
  return isTestFile(file) || isSample(file) || TEST_SUPPORT.test(file);
}

/** Of the files that belong to the tests: code that is no test, and so may act on many. */
export function isTestSetUp(file: string): boolean {
  const isCode = /\.(py|go|[cm]?[jt]sx?)$/.test(file) && !isSample(file);
  return isCode && (!TEST_NAME.test(file) || /(^|\/)(conftest\.py|main_test\.go)$/.test(file));
}

/** Sample projects hold tests and configuration that the repository's own checks never use as such. */
export function isSample(file: string): boolean {
  return /(^|\/)(fixtures|__fixtures__|testdata)\//.test(file);
}

/** A tool in a workspace names files from its own package's folder. */
export function isSameFile(file: string, reported: string): boolean {
  return file === reported || file.endsWith(`/${reported}`);
}

/** Every name under which a tool may report a file, the longest first. */
export function namesOfFile(file: string): string[] {
  return file.split('/').map((_, start, parts) => parts.slice(start).join('/'));
}
