const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//i;
const TEST_NAME = /(^|\/)(test_[^/]*\.py|conftest\.py|tests?\.\w+|[^/]*[._-](test|spec)\.\w+|[^/]*Tests?\.java)$/;

/** Whether a path holds tests, by the naming habits of the common test runners. */
export function isTestFile(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_NAME.test(file);
}
