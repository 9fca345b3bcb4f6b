import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../../test/support/functions.ts';

const SOURCE = `# Loads an order.
@cached
async def load(key):
    """From the store."""
    def parse(row):
        return Order(row)
    return sorted(await store.get(key), key=lambda row: row.id)

class Cart:
    # Starts empty.
    def __init__(self):
        self.items = []

    @staticmethod
    def _check(item): ...

double = lambda n: n * 2
`;

describe('in Python', () => {
  it('finds functions, methods, nested functions and named lambdas', async () => {
    expect(await cutFunctions('python', SOURCE)).toMatchObject([
      { symbol: 'load', startLine: 2, endLine: 7, calls: ['Order', 'sorted', 'get'] },
      { symbol: 'parse', container: 'load', startLine: 5, endLine: 6 },
      { symbol: '__init__', container: 'Cart', startLine: 11, endLine: 12 },
      { symbol: '_check', container: 'Cart', startLine: 14, endLine: 15 },
      { symbol: 'double', startLine: 17, endLine: 17 },
    ]);
  });

  it('counts neither nested nor underscored names as exported', async () => {
    const exported = (await cutFunctions('python', SOURCE)).filter((fn) => fn.exported);
    expect(exported.map((fn) => fn.symbol)).toEqual(['load', '__init__', 'double']);
  });

  it.each(['\n', '\r\n'])('joins the comment above and the docstring, with %j for line ends', async (lineEnd) => {
    const [load, , init] = await cutFunctions('python', SOURCE.replaceAll('\n', lineEnd));
    expect(load?.comment).toBe('# Loads an order.\n"""From the store."""');
    expect(init?.comment).toBe('# Starts empty.');
  });
});
