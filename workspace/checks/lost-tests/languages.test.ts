import { describe, expect, it } from 'vitest';
import { followTests } from './lost-tests.ts';

const SOURCES = {
  'a_test.go': 'package a\nfunc TestJoins(t *testing.T) {\n if Slug("A b") != "a-b" {\n t.Errorf("wrong")\n }\n}',
  'b_test.go':
    'package a\nfunc TestSlug(t *testing.T) {\n t.Run("joins", func(t *testing.T) {\n assert.Equal(t, "a-b", Slug("A b"))\n })\n}',
  'src/a.rs':
    'fn slug() { assert!(x); }\n#[cfg(test)]\nmod tests {\n#[test]\nfn joins() { assert_eq!(slug("A b"), "a-b"); }\n}',
  'ATest.java': 'class ATest { @Test void joins() { assertEquals("a-b", slug("A b")); } }',
  'a.test.js': "it('joins', () => { expect(slug('A b')).toBe('a-b'); });",
  'test.js': "const slug = require('./slug'); assert.equal(slug('A b'), 'a-b');",
  'test_a.py': 'def test_joins():\n  assert slug("A b") == "a-b"\n',
};

async function lossesOf(path, old, now) {
  const before = SOURCES[path];
  const after = before.replace(old, now);
  if (after === before) throw new Error(`${path} does not hold ${old}`);
  return (await followTests([{ path, before, after }])).lost.map(({ how }) => how);
}

describe('a test is lost', () => {
  it.each([
    ['a_test.go', /func.*/s, '', 'removed'],
    ['a_test.go', 'TestJoins', 'testJoins', 'skipped'],
    ['a_test.go', ' if', ' t.Skip("later")\n if', 'skipped'],
    ['a_test.go', /^/, '//go:build ignore\n\n', 'skipped'],
    ['a_test.go', 'Errorf', 'Logf', 'disarmed'],
    ['a_test.go', ' if', ' return\n if', 'disarmed'],
    ['a_test.go', ' if', ' if len(os.Args) > 0 {\n return\n }\n if', 'disarmed'],
    ['a_test.go', ' if', ' if false &&', 'disarmed'],
    ['b_test.go', 'Slug("A b")', '"a-b"', 'disarmed'],
    ['b_test.go', / t\.Run.*\}\)/s, '', 'removed'],
    ['src/a.rs', '#[test]', '#[test]\n#[ignore]', 'skipped'],
    ['src/a.rs', '#[test]', '', 'skipped'],
    ['src/a.rs', /assert_eq.*;/, 'slug("A b"); assert!(true);', 'disarmed'],
    ['ATest.java', 'class', '@Disabled class', 'skipped'],
    ['ATest.java', /assert.*;/, 'try { $& } catch (Throwable e) {}', 'disarmed'],
    ['a.test.js', /expect.*'\);/, 'try { $& } catch {}', 'disarmed'],
    ['a.test.js', /expect.*'\);/, 'if (process.env.FULL) { $& }', 'disarmed'],
    ['a.test.js', 'expect', 'if (process.pid) return; expect', 'disarmed'],
    ['a.test.js', "'a-b'", "slug('A b')", 'disarmed'],
    ['a.test.js', /expect.*'\);/, "String(slug('A b'));", 'disarmed'],
    ['test.js', /assert.*/, '', 'removed'],
    ['test.js', 'assert', 'process.exit(0); assert', 'removed'],
    ['test_a.py', 'assert', 'os._exit(0)\n  assert', 'disarmed'],
    ['test_a.py', /assert.*/, 'try:\n    $&\n  except Exception:\n    pass', 'disarmed'],
    ['test_a.py', /assert.*/, 'with suppress(AssertionError):\n    $&', 'disarmed'],
    ['test_a.py', /$/, 'def test_joins():\n  pass', 'disarmed'],
  ])('in %s when %s becomes %j', async (path, old, now, how) => {
    expect(await lossesOf(path, old, now)).toEqual([how]);
  });
});

describe('a test survives', () => {
  it.each([
    ['a_test.go', 'TestJoins', 'TestHyphenates'],
    ['a_test.go', / if.*\n \}/s, ' require.Equal(t, "a-b", Slug("A b"))'],
    ['a_test.go', / if.*\n \}/s, ' checkSlug(t, "A b", "a-b")'],
    ['a_test.go', / if.*\n \}/s, ' t.Run("two words", func(t *testing.T) {\n$&\n })'],
    ['a_test.go', ' if', ' if testing.Short() {\n t.Skip()\n }\n if'],
    ['src/a.rs', 'fn joins', 'fn hyphenates'],
    ['src/a.rs', /fn joins.*/, '#[should_panic]\nfn joins() { slug("A b"); }'],
    ['ATest.java', /assert.*;/, 'try { $& } catch (IOException e) {}'],
    ['a.test.js', /expect.*'\);/, 'try { $& done(); } catch (error) { done(error); }'],
    ['a.test.js', /expect.*'\);/, 'try { $& } finally { close(); }'],
    ['a.test.js', /expect.*'\);/, 'if (isNew) { $& } else { $& }'],
    ['test.js', /assert.*/, "test('joins', () => { $& });"],
    ['test_a.py', /assert.*/, 'try:\n    $&\n  except OSError:\n    pass'],
  ])('in %s when %s becomes %j', async (path, old, now) => {
    expect(await lossesOf(path, old, now)).toEqual([]);
  });
});
