const TEST_FOLDER = /(^|\/)(tests?|__tests__|e2e)\/|^specs?\//i;
const TEST_NAME =
  /(^|\/)(test_[^/]*\.py|conftest\.py|tests?\.\w+|[^/]*[._-](test|spec)\.\w+|[^/]*_tests\.rs|[^/]*Tests?\.java)$/;

/** Whether a path holds tests, by the naming habits of the common test runners. */
export function isTestFile(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_NAME.test(file);
}
