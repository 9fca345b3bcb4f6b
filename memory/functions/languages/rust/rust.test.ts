import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../../../test/support/functions.ts';

const SOURCE = `impl<T> shop::Cart<T> {
    /// Adds up the lines.
    #[inline]
    pub fn total(&self) -> Option<String> {
        let price = |line: &Line| line.price;
        Some(format!("{}", money::sum(self.lines.iter().map(price))))
    }
    fn check(&self) {}
}
impl Drop for Cart { fn drop(&mut self) {} }
pub trait Priced { fn cents(&self) -> u32; fn is_free(&self) -> bool { self.cents() == 0 } }
`;

describe('in Rust', () => {
  it('finds methods, default methods and named closures', async () => {
    expect(await cutFunctions('rust', SOURCE)).toMatchObject([
      {
        symbol: 'total',
        container: 'Cart',
        startLine: 3,
        endLine: 7,
        exported: true,
        comment: '/// Adds up the lines.',
        calls: ['format!', 'sum', 'map', 'iter'],
      },
      { symbol: 'price', container: 'total', exported: false },
      { symbol: 'check', container: 'Cart', exported: false },
      { symbol: 'drop', container: 'Cart', exported: true },
      { symbol: 'is_free', container: 'Priced', exported: true },
    ]);
  });

  it.each([
    ['#[test] fn a() {}', true],
    ['#[tokio::test(start_paused = true)]\n// Slow.\n#[ignore] async fn a() {}', true],
    ['#[cfg(test)] mod tests { impl A { fn a() {} } }', true],
    ['#[cfg(all(not(windows), test))] fn a() {}', true],
    ['#![cfg(test)]\nfn a() {}', true],
    ['#[cfg(not(test))] fn a() {}', false],
    ['#[cfg(any(test, feature = "test"))] fn a() {}', false],
    ['#[cfg(test)] mod tests; fn a() {}', false],
  ])('knows whether %j is a test', async (source, isTest) => {
    expect(await cutFunctions('rust', source)).toMatchObject([{ isTest }]);
  });
});
