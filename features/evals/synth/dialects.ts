// All that synthesis writes in a language. What it reads goes by the names of nodes, which the grammars mostly share.
import type { Language } from '../../../workspace/syntax.ts';

/** A probe names this many tests in one process. After that it says only that there are more. */
export const MOST_NAMED = 200;
export const MANY = '*';
/** Go has to read its stack to name the test, which a hot loop cannot afford. */
const MOST_STACKS = 20_000;

interface Reporter {
  /** The function's name, which is its file's own. */
  name: string;
  /** The file that it appends to, as a string literal. */
  log: string;
}

export interface Dialect {
  /** A compiler refuses a value of the wrong type. */
  isTyped: boolean;
  /** Its runners take files, and no list of names. */
  selectsFiles: boolean;
  not: string;
  /** The statement that stands for a removed body. */
  stub: string;
  /** A function that logs its argument with the running test, as `PROBE<tab>FILE::TEST`, or with nothing if that is unknown. */
  reporter(reporter: Reporter): { head: string; tail: string };
}

/** It uses `posix` and no built-in name, since tests mock `os` and `open`, and a module may define its own `set`. */
const PYTHON: Dialect = {
  isTyped: false,
  selectsFiles: false,
  not: 'not ',
  stub: 'raise NotImplementedError',
  reporter: ({ name, log }) => ({
    head: `def ${name}(probe, seen={}, posix=__import__("posix"), env=__import__("os").environ, cwd=__import__("os").getcwd()):
    tests = seen.setdefault(probe, {""} - {""})
    test = "${MANY}" if tests.__len__() > ${MOST_NAMED} else env.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    if test not in tests:
        tests.add(test)
        log = posix.open(${log}, posix.O_WRONLY | posix.O_APPEND | posix.O_CREAT)
        posix.write(log, ("%d\\t%s\\n" % (probe, cwd + "/" + test if "::" in test else test)).encode("utf-8", "replace"))
        posix.close(log)
`,
    tail: '',
  }),
};

/** Node's own runner and Mocha tell the code nothing of the test, so this is loaded first. What a test starts inherits the name. */
export const NODE_PRELOAD = `if (process.env.NODE_TEST_CONTEXT) process.env.BURNISH_TEST_FILE ||= process.argv[1];
exports.mochaHooks = { beforeEach() { process.env.BURNISH_TEST_FILE = this.currentTest.file; } };
`;

const JAVASCRIPT: Dialect = {
  isTyped: false,
  selectsFiles: true,
  not: '!',
  stub: "throw new Error('Not implemented');",
  reporter: ({ name, log }) => ({
    head: '// @ts-nocheck\n/* eslint-disable */\n',
    tail: `
function ${name}(probe) {
  try {
    var all = globalThis, vitest = all.__vitest_worker__;
    var jest = !vitest && all.expect && all.expect.getState ? all.expect.getState() : {};
    var file = (vitest && vitest.filepath) || jest.testPath || all.process.env.BURNISH_TEST_FILE;
    var test = file ? file + '::' + ((vitest && vitest.current && vitest.current.id) || jest.currentTestName || '') : '';
    var seen = ${name}.seen || (${name}.seen = {});
    var tests = seen[probe] || (seen[probe] = new all.Set());
    if (tests.has(test)) return;
    tests.add(test);
    var fs = all.process.getBuiltinModule ? all.process.getBuiltinModule('fs') : require('fs');
    fs.appendFileSync(${log}, probe + '\\t' + test.replace(/\\s/g, ' ') + '\\n');
  } catch (error) {}
}
`,
  }),
};

const GO: Dialect = {
  isTyped: true,
  selectsFiles: false,
  not: '!',
  stub: 'panic("not implemented")',
  reporter: ({ name, log }) => ({
    head: `import (${['fmt', 'os', 'runtime', 'strings', 'sync'].map((one) => `burnish_${one} "${one}"`).join('; ')})\n`,
    tail: `
var ${name}_lock burnish_sync.Mutex
var ${name}_hits = map[int]int{}
var ${name}_seen = map[string]bool{}

func ${name}(probe int) {
	${name}_lock.Lock()
	defer ${name}_lock.Unlock()
	${name}_hits[probe]++
	if ${name}_hits[probe] > ${MOST_STACKS} {
		return
	}
	var stack [100]uintptr
	frames := burnish_runtime.CallersFrames(stack[:burnish_runtime.Callers(2, stack[:])])
	test := ""
	for more := ${name}_hits[probe] < ${MOST_STACKS}; more; {
		var frame burnish_runtime.Frame
		frame, more = frames.Next()
		owner := burnish_strings.Split(frame.Function[burnish_strings.LastIndex(frame.Function, "/")+1:]+".", ".")[1]
		for _, kind := range []string{"Test", "Example", "Fuzz"} {
			if burnish_strings.HasPrefix(owner, kind) && owner != "TestMain" && burnish_strings.HasSuffix(frame.File, "_test.go") {
				test = frame.File + "::" + owner
			}
		}
	}
	line := burnish_fmt.Sprintf("%d\\t%s\\n", probe, test)
	if !${name}_seen[line] {
		${name}_seen[line] = true
		log, _ := burnish_os.OpenFile(${log}, burnish_os.O_WRONLY|burnish_os.O_APPEND|burnish_os.O_CREATE, 0600)
		log.WriteString(line)
		log.Close()
	}
}
`,
  }),
};

const TYPESCRIPT: Dialect = { ...JAVASCRIPT, isTyped: true };

export const DIALECTS: Partial<Record<Language, Dialect>> = {
  python: PYTHON,
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  go: GO,
};
