// A log-linear model: a candidate's score is the weighted sum of its signals, and its chance grows as e to the score.

/** One kind of evidence, with a value for each candidate, mostly from 0 to 1. */
export interface Signal {
  values: Float32Array;
  /** The evidence in words, for a candidate whose value is above 0. A signal without it is only a prior. */
  why?(candidate: number): string;
}

export type Signals<Name extends string> = Partial<Record<Name, Signal>>;

export function signalOf<T>(candidates: T[], valueFor: (candidate: T, i: number) => number | boolean): Signal {
  const values = new Float32Array(candidates.length);
  candidates.forEach((candidate, i) => {
    values[i] = Number(valueFor(candidate, i));
  });
  return { values };
}

export function add(values: Float32Array, at: number, amount: number): void {
  values[at] = (values[at] ?? 0) + amount;
}

/** As shares of the highest among those that count. The others may pass it, though not by much. */
export function relative(values: Float32Array, counts: (candidate: number) => boolean = () => true): Float32Array {
  const highest = values.reduce((most, value, i) => (value > most && counts(i) ? value : most), Number.EPSILON);
  return values.map((value) => Math.min(value / highest, 1.5));
}

function weighed<Name extends string>(signals: Signals<Name>, weights: Record<Name, number>) {
  return (Object.keys(weights) as Name[]).flatMap((name) => {
    const signal = signals[name];
    return signal ? { ...signal, weight: weights[name] } : [];
  });
}

export interface Ranked {
  candidate: number;
  /** Those of all the candidates add up to 1. */
  chance: number;
}

/** The candidates for which there is any evidence, best first. */
export function rank<Name extends string>(signals: Signals<Name>, weights: Record<Name, number>): Ranked[] {
  const all = weighed(signals, weights);
  const scores = new Float32Array(all[0]?.values.length ?? 0);
  const hasEvidence = new Uint8Array(scores.length);
  for (const { values, weight, why } of all) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i] ?? 0;
      add(scores, i, weight * value);
      if (why && value > 0) hasEvidence[i] = 1;
    }
  }
  const best = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const total = scores.reduce((sum, score) => sum + Math.exp(score - best), 0);
  const ranked: Ranked[] = [];
  scores.forEach((score, candidate) => {
    if (hasEvidence[candidate]) ranked.push({ candidate, chance: Math.exp(score - best) / total });
  });
  return ranked.sort((a, b) => b.chance - a.chance);
}

/** The two pieces of evidence that did most for a candidate. */
export function explain<Name extends string>(signals: Signals<Name>, weights: Record<Name, number>, candidate: number) {
  const reasons = weighed(signals, weights)
    .map(({ values, weight, why }) => ({ why, weight, value: values[candidate] ?? 0 }))
    .filter(({ value }) => value > 0)
    .sort((a, b) => b.weight * b.value - a.weight * a.value)
    .flatMap(({ why }) => why?.(candidate) ?? []);
  return [...new Set(reasons)].slice(0, 2).join('; ');
}
