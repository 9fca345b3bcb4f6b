import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../../../test/support/functions.ts';

const SOURCE = `package shop

// Total adds up the lines.
func (c *Cart[T]) Total() Money {
	price := func(l Line) int { return l.Price }
	return Money{Cents: sum(c.lines, price)}
}

var parse = func(s string) int { return len(s) }
var command = &Command{Run: func() { start() }}

func inAssembly(n int) int
`;

describe('in Go', () => {
  it('finds methods and named closures, but no function without a body', async () => {
    expect(await cutFunctions('go', SOURCE)).toMatchObject([
      {
        symbol: 'Total',
        container: 'Cart',
        startLine: 4,
        endLine: 7,
        exported: true,
        comment: '// Total adds up the lines.',
        calls: ['Money', 'sum'],
      },
      { symbol: 'price', container: 'Total', exported: false },
      { symbol: 'parse', exported: false },
      { symbol: 'Run', exported: false },
    ]);
  });
});
