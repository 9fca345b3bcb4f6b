import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../test/support/functions.ts';
import type { Language } from '../../workspace/syntax.ts';

type Case = [what: string, language: Language, source: string];

const TRIVIAL: Case[] = [
  ['a getter', 'typescript', 'class A { get total(): number { return this.state.total; } }'],
  ['a setter', 'typescript', 'class A { setName(name: string): this { this.name = name; return this; } }'],
  [
    'a delegation',
    'typescript',
    'class A { async find(id: string, options?: Options): Promise<User | null> { return this.users.find(id, options); } }',
  ],
  [
    'a constructor that only assigns',
    'javascript',
    'class A extends B { constructor(a, b, c) { super(a); this.b = b; this.c = c ?? 0; this.seen = new Set(); } }',
  ],
  ['an empty function', 'javascript', 'function noop() {}'],
  ['a stub', 'javascript', 'function save(a) { throw new Error("No save in " + describe(a)); }'],
  ['a Python stub', 'python', 'def save(self, order: Order) -> None:\n    """Stores it."""\n    ...'],
  ['a Python property', 'python', 'class A:\n    @property\n    def total(self):\n        return self._total'],
  [
    'a Python constructor that only assigns',
    'python',
    'class A(B):\n    def __init__(self, a, b):\n        super().__init__()\n        self.a = a\n        self.b = list(b)',
  ],
  [
    'a Go delegation',
    'go',
    'func (s *S) Find(ctx context.Context, id ID) (*User, error) { return s.db.Find(ctx, id) }',
  ],
  ['a Go constructor', 'go', 'func NewS(db DB) *S { return &S{db: db, seen: make(map[ID]bool), at: time.Now()} }'],
  [
    'a Rust builder',
    'rust',
    'fn name(mut self, name: &str) -> Self { self.name = Some(name.to_owned().into()); self }',
  ],
  [
    'a short Display',
    'rust',
    'impl fmt::Display for A { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "{}/{}", self.a(), self.b()) } }',
  ],
  ['a Java constructor', 'java', 'class A { A(B b, C c) { super(b); this.c = requireNonNull(c); d = new D(b.e()); } }'],
  [
    'a generated equals',
    'java',
    'class A { boolean equals(Object o) { if (this == o) return true; return o instanceof A a && id == a.id; } }',
  ],
];

const SUBSTANTIAL: Case[] = [
  ['two calls in Go', 'go', 'func clamp(n, low, high int) int { return max(low, min(n, high)) }'],
  ['a Go `New` that computes', 'go', 'func NewID() string { b := make([]byte, 8); rand.Read(b); return hex(b) }'],
  ['a Rust chain', 'rust', 'fn weight(xs: &[Item]) -> u32 { xs.iter().map(|x| x.weight * x.count).sum() }'],
  [
    'a Java toString with a loop',
    'java',
    'class A { String toString() { for (B b : bs) out.add(b.id()); return out; } }',
  ],
  ['two calls', 'javascript', 'const clamp = (n, low, high) => Math.min(Math.max(n, low), high);'],
  ['two calls in Python', 'python', 'def clamp(n, low, high):\n    return max(low, min(n, high))'],
  ['a formula', 'python', 'def cents(n):\n    return round(n * 100) / 100'],
  [
    'a constructor with a loop',
    'javascript',
    'class A { constructor(rows) { for (const row of rows) this.add(row); } }',
  ],
  [
    'a mapping of many fields',
    'javascript',
    'const toRow = (u) => ({ id: u.id, name: u.name, email: u.email, city: u.address.city });',
  ],
  [
    'a wrapper whose worth is in its types',
    'typescript',
    'function keysOf<T extends Record<string, unknown>>(value: T): Array<Extract<keyof T, string>> { return Object.keys(value); }',
  ],
];

describe('trivial functions', () => {
  it.each(TRIVIAL)('include %s', async (_, language, source) => {
    expect(await cutFunctions(language, source)).toMatchObject([{ trivial: true }]);
  });

  it.each(SUBSTANTIAL)('do not include %s', async (_, language, source) => {
    expect(await cutFunctions(language, source)).toMatchObject([{ trivial: false }]);
  });
});
