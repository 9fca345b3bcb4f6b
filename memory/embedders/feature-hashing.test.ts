import { describe, expect, it } from 'vitest';
import { hashedVector, hashPair, hashText } from './feature-hashing.ts';

describe('feature hashing', () => {
  it('tells the order of characters and of a pair', () => {
    expect(hashText('ab')).not.toBe(hashText('ba'));
    expect(hashPair(1, 2)).not.toBe(hashPair(2, 1));
  });

  it('scales weights to unit length and keeps their proportion', () => {
    const weights = new Map([
      [hashText('price'), 3],
      [hashText('weight'), 4],
    ]);
    const magnitudes = hashedVector(weights, 256).filter(Boolean).map(Math.abs).sort();
    expect(magnitudes).toEqual(Float32Array.of(0.6, 0.8));
  });

  it('gives all zeros for no features', () => {
    expect(hashedVector(new Map(), 4)).toEqual(new Float32Array(4));
  });

  it('lets collisions cancel, so that many features do not add up to one direction', () => {
    const weights = new Map(Array.from({ length: 5000 }, (_, feature) => [feature, 1]));
    const vector = hashedVector(weights, 256);
    const cosineToAllOnes = vector.reduce((sum, value) => sum + value) / Math.sqrt(vector.length);
    expect(Math.abs(cosineToAllOnes)).toBeLessThan(0.2);
  });
});
