import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../../../test/support/functions.ts';

const SOURCE = `public class Cart {
  /** Adds up the lines. */
  @Override
  public Money total() {
    ToIntFunction<Line> price = line -> line.price();
    return new Money<>(sum(lines, price));
  }
  @Named("public") Cart() {}
  private static final Comparator<Line> ORDER = new Comparator<>() { public int compare(Line a, Line b) { return 0; } };
  public interface Priced { int cents(); default boolean isFree() { return cents() == 0; } }
  private record Line(int price) { public Line { check(price); } }
}`;

describe('in Java', () => {
  it('finds methods, constructors, default methods and named lambdas', async () => {
    expect(await cutFunctions('java', SOURCE)).toMatchObject([
      {
        symbol: 'total',
        container: 'Cart',
        startLine: 3,
        endLine: 7,
        exported: true,
        comment: '/** Adds up the lines. */',
        calls: ['price', 'Money', 'sum'],
      },
      { symbol: 'price', container: 'total', exported: false },
      { symbol: 'Cart', container: 'Cart', exported: false },
      { symbol: 'compare', container: 'ORDER', exported: false },
      { symbol: 'isFree', container: 'Priced', exported: true },
      { symbol: 'Line', container: 'Line', exported: false },
    ]);
  });

  it.each([
    ['@Test', true],
    ['@org.junit.jupiter.params.ParameterizedTest @ValueSource(ints = 1)', true],
    ['@BeforeEach', true],
    ['@VisibleForTesting', false],
    ['@VisibleForTest', false],
    ['@Before("execution(* save(..))")', false],
  ])('knows whether a method under %s is a test', async (annotation, isTest) => {
    expect(await cutFunctions('java', `class A { ${annotation} void a() {} }`)).toMatchObject([{ isTest }]);
  });
});
