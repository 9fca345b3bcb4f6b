import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../test/support/functions.ts';
import type { Language } from '../../workspace/syntax.ts';
import { hashText } from './feature-hashing.ts';
import { embedStructure, STRUCTURE } from './structure.ts';

const THRESHOLD = 0.92;

type Pair = [what: string, language: Language, first: string, second: string];

async function embed(language: Language, source: string): Promise<Float32Array> {
  const [fn] = await cutFunctions(language, source);
  if (!fn) throw new Error(`No function in ${source}`);
  return embedStructure(fn);
}

async function similarity(language: Language, first: string, second: string): Promise<number> {
  const other = await embed(language, second);
  return (await embed(language, first)).reduce((sum, value, index) => sum + value * (other[index] ?? 0), 0);
}

const CHUNK = `function chunk(items, size) {
  const chunks = [];
  for (let start = 0; start < items.length; start += size) chunks.push(items.slice(start, start + size));
  return chunks;
}`;
const WEIGHT = 'const weight = (items) => items.reduce((sum, item) => sum + item.weight * item.quantity, 0);';
const SLUG = `function slugify(text) { return text.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, ''); }`;
const PYTHON_WEIGHT = `def weight(items):
    total = 0
    for item in items:
        total += item.weight * item.quantity
    return total`;
const GO_LOAD = `func (s *Store) Load(id string) (*Order, error) {
  row, err := s.db.Query(id)
  if err != nil { return nil, fmt.Errorf("query: %w", err) }
  lines, err := parseLines(row.Body)
  if err != nil { return nil, err }
  if err := s.cache.Put(id, lines); err != nil { return nil, err }
  return &Order{id: id, lines: lines}, nil
}`;
const RUST_LABEL = `fn label(order: &Order, width: usize) -> Result<Label> {
  let Some(Address { city, .. }) = order.address() else { return Err(Error::NoAddress) };
  let text = format!("{city}: {}", order.lines.iter().map(|line| line.weight).sum::<u32>());
  Ok(Label { text, width })
}`;
const JAVA_WEIGHT = `class A { int weight(List<Item> items) {
  int total = 0;
  for (Item item : items) { total += item.getWeight() * scale; seen.add(item); }
  return total;
} }`;

const SAME: Pair[] = [
  ['the long form of `+=`', 'python', PYTHON_WEIGHT, PYTHON_WEIGHT.replace('+=', '= total +')],
  [
    'the name of a recursive method',
    'javascript',
    'class A { depth(n) { return n ? 1 + this.depth(n.parent) : 0; } }',
    'class B { level(m) { return m ? 1 + this.level(m.parent) : 0; } }',
  ],
  [
    'Go receivers, errors and the place of a check',
    'go',
    GO_LOAD,
    `func (r Repo) Get(key ID) (*Order, error) {
      var got, e = r.db.Query(key)
      if e != nil { return nil, fmt.Errorf("query: %w", e) }
      ls, e := parseLines(got.Body)
      if e != nil { return nil, e }
      e := r.cache.Put(key, ls)
      if e != nil { return nil, e }
      return &Order{id: key, lines: ls}, nil
    }`,
  ],
  [
    'Rust names in patterns, shorthands and macros',
    'rust',
    RUST_LABEL,
    `pub fn tag(o: Order, w: u8) -> Result<Label> {
      let Some(Address { city: c, .. }) = o.address() else { return Err(Error::NoAddress); };
      let t: String = format!("{}: {}", c, o.lines.iter().map(|l| l.weight).sum::<u32>());
      return Ok(Label { text: t, width: w });
    }`,
  ],
  [
    'Java types and `this`',
    'java',
    JAVA_WEIGHT,
    `class B { public long mass(final Set<Item> all) throws E {
      var sum = 0;
      for (var x : all) { sum = sum + x.getWeight() * this.scale; this.seen.add(x); }
      return (long) sum;
    } }`,
  ],
  [
    'names, types, braces and comments',
    'typescript',
    CHUNK,
    `export const batches = <T>(all: readonly T[], n: number): T[][] => {
      let out: T[][] = [] as T[][]; // So far.
      for (let i = 0; (i < all.length); i += n) { out.push(all!.slice(i, i + n)); }
      return out;
    }`,
  ],
  [
    'expression bodies',
    'javascript',
    WEIGHT,
    'class A { mass(xs) { return xs.reduce(function (a, x) { return a + x.weight * x.quantity; }, 0); } }',
  ],
  [
    'shorthand properties and quotes',
    'typescript',
    `function a({ id, unit = 'kg' }, ...rest) { return { id, label: unit + rest.length }; }`,
    'function b({ id: x, unit: y = "kg" }: Row, ...z: string[]) { return { id: x, label: y + z["length"] }; }',
  ],
  [
    'the names of recursive and nested functions',
    'javascript',
    'function depth(node) { function inner(c) { return depth(c); } return 1 + Math.max(...node.children.map(inner)); }',
    'const height = (n) => { const of = k => height(k); return 1 + Math.max(...n.children.map(of)); }',
  ],
  [
    'the names of nested generators and classes',
    'javascript',
    'function a(xs) { function* each() { yield* xs; } class Box {} return new Box(each()); }',
    'function b(ys) { function* all() { yield* ys; } class Bag {} return new Bag(all()); }',
  ],
  [
    'the name of a function expression',
    'javascript',
    'function poll(ms) { setTimeout(function tick() { check(); setTimeout(tick, ms); }, ms); }',
    'function watch(t) { setTimeout(function again() { check(); setTimeout(again, t); }, t); }',
  ],
  [
    'the layout of JSX',
    'tsx',
    'const Row = ({ user }) => <li key={user.id}>Name: {user.name}</li>;',
    'function Line({ user: u }: Props) {\n  return (\n    <li key={u.id}>\n      Name: {u.name}\n    </li>\n  );\n}',
  ],
  [
    'Python names, annotations and docstrings',
    'python',
    PYTHON_WEIGHT,
    `def mass(lines: list[Line]) -> float:
    """Adds up."""
    grams: float = 0
    for line in lines: grams += (line.weight * line.quantity)
    return grams`,
  ],
  [
    'the name of a nested Python function',
    'python',
    'def a(xs):\n    def key(x): return x.id\n    return sorted(xs, key=key)',
    'def b(ys):\n    def by(y): return y.id\n    return sorted(ys, key=by)',
  ],
  [
    'every way that Python declares a name',
    'python',
    'def a(p, q=1, *r, **s):\n    with open(p) as f:\n        x, y = q, [k for k, v in s.items() if (w := v)]\n    return f, x, y, r, w',
    'def b(c: str, d: int = 1, *e: int, **g):\n    with open(c) as h:\n        i, j = d, [l for l, m in g.items() if (n := m)]\n    return h, i, j, e, n',
  ],
];

const EDITED: Pair[] = [
  [
    'a temporary variable',
    'javascript',
    SLUG,
    SLUG.replace('return text.toLowerCase()', 'const lower = text.toLowerCase(); return lower'),
  ],
  [
    'a new variable in place of a reused one',
    'python',
    'def a(t):\n    t = re.sub("x", "-", t.lower())\n    return t.strip("-")',
    'def b(t):\n    s = re.sub("x", "-", t.lower())\n    return s.strip("-")',
  ],
  ['a logged error in Go', 'go', GO_LOAD, GO_LOAD.replace('return nil, err', 'log.Print(err); return nil, err')],
  ['a guard in Rust', 'rust', RUST_LABEL, RUST_LABEL.replace('let', 'if width == 0 { return Ok(Label::new()); } let')],
  ['logging in Rust', 'rust', RUST_LABEL, RUST_LABEL.replace('Ok(', 'log::debug!("{text}"); Ok(')],
  ['logging in Java', 'java', JAVA_WEIGHT, JAVA_WEIGHT.replace('return', 'if (LOG.isOn()) LOG.info(total); return')],
  ['a guard', 'javascript', CHUNK, CHUNK.replace('const', 'if (size < 1) throw new RangeError("Too small"); const')],
  ['a line of logging', 'javascript', SLUG, SLUG.replace('return', 'log.info("Slug for", text); return')],
  ['another constant', 'javascript', SLUG, SLUG.replace(`'-'`, `'_'`)],
  [
    'another error in a small helper',
    'typescript',
    'function roundToCents(n: number) { if (!Number.isFinite(n)) throw new Error("No"); return Math.round(n * 100) / 100; }',
    'function money(x) { if (!Number.isFinite(x)) throw new TypeError("Bad"); return Math.round(x * 100) / 100; }',
  ],
  ['a guard in Python', 'python', PYTHON_WEIGHT, PYTHON_WEIGHT.replace(':\n', ':\n    if not items: return 0\n')],
];

const DIFFERENT: Pair[] = [
  [
    'other calls between the same error checks',
    'go',
    GO_LOAD,
    GO_LOAD.replace('Query', 'Delete').replace('Put', 'Drop'),
  ],
  ['other calls inside a macro', 'rust', RUST_LABEL, RUST_LABEL.replace('weight).sum', 'price).product')],
  ['Java sums of different getters', 'java', JAVA_WEIGHT, JAVA_WEIGHT.replace('Weight() * scale', 'Price() * rate')],
  ['sums of different properties', 'javascript', WEIGHT, WEIGHT.replace('item.weight', 'item.price')],
  ['Python sums of different attributes', 'python', PYTHON_WEIGHT, PYTHON_WEIGHT.replace('item.weight', 'item.price')],
  [
    'Python sums of different keys',
    'python',
    'def a(rows): return sum(row["weight"] * row["count"] for row in rows)',
    'def b(rows): return sum(row["price"] * row["count"] for row in rows)',
  ],
  [
    'tests of different patterns',
    'javascript',
    'const isHex = (s) => typeof s === "string" && /^[0-9a-f]+$/.test(s);',
    'const isEmail = (s) => typeof s === "string" && /^.+@.+$/.test(s);',
  ],
  ['different formulas', 'javascript', 'const a = (c) => c * 9 / 5 + 32;', 'const b = (f) => (f - 32) * 5 / 9;'],
  [
    'different work behind the same guard',
    'javascript',
    'function a(n) { if (!Number.isFinite(n)) throw new Error("No"); return Math.round(n * 100) / 100; }',
    'function b(n) { if (!Number.isFinite(n)) throw new Error("No"); return Math.max(0, n - 1); }',
  ],
];

describe('embedStructure', () => {
  it.each([CHUNK, 'function empty() {}'])('gives a vector of unit length', async (source) => {
    const vector = await embed('javascript', source);
    expect(vector).toHaveLength(STRUCTURE.dimensions);
    expect(Math.hypot(...vector)).toBeCloseTo(1, 5);
  });

  it('gives other vectors only under another id', async () => {
    const vectors = await Promise.all([
      embed('javascript', CHUNK),
      embed('python', PYTHON_WEIGHT),
      embed('go', GO_LOAD),
      embed('rust', RUST_LABEL),
      embed('java', JAVA_WEIGHT),
    ]);
    const digest = hashText(vectors.map((vector) => vector.map((value) => Math.round(value * 1000))).join());
    expect(`${STRUCTURE.id} ${digest}`).toMatchInlineSnapshot(`"structure-1 580860909"`);
  });

  it('gives a function the same vector in JavaScript and in TypeScript', async () => {
    const source =
      'function a(b, c = 2, { d } = {}, ...e) { for (let i = 0; i < c; i++) new B(b?.f, (g) => g * i, d, e); }';
    expect(await embed('typescript', source)).toEqual(await embed('javascript', source));
  });

  it.each(SAME)('ignores %s', async (_, ...pair) => {
    expect(await similarity(...pair)).toBeCloseTo(1, 5);
  });

  it.each(EDITED)('recognises a copy with %s', async (_, ...pair) => {
    expect(await similarity(...pair)).toBeGreaterThan(THRESHOLD);
  });

  it.each(DIFFERENT)('tells apart %s', async (_, ...pair) => {
    expect(await similarity(...pair)).toBeLessThan(THRESHOLD);
  });
});
