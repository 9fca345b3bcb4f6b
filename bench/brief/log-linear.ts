/** One request: the signals of each candidate, and which candidates were right. */
export interface Sample {
  right: number[][];
  wrong: number[][];
  weight: number;
}

const STEPS = 250;
const RATE = 0.08;
/** Keeps a signal that seldom fires from getting a large weight. */
const SHRINKAGE = 3e-4;

/** The weights under which each right candidate is likeliest to beat all the wrong ones, found by Adam from zero. */
export function fitWeights(samples: Sample[], size: number): number[] {
  const usable = samples.filter(({ right, wrong }) => right.length > 0 && wrong.length > 0);
  const total = usable.reduce((sum, { weight }) => sum + weight, 0);
  const parameters = Array.from({ length: size }, () => ({ value: 0, mean: 0, square: 0 }));
  for (let step = 1; step <= STEPS; step++) {
    const weights = parameters.map(({ value }) => value);
    const gradient = weights.map((weight) => 2 * SHRINKAGE * weight);
    for (const sample of usable) addGradient(gradient, { ...sample, weight: sample.weight / total }, weights);
    parameters.forEach((own, i) => {
      const slope = gradient[i] ?? 0;
      own.mean = 0.9 * own.mean + 0.1 * slope;
      own.square = 0.99 * own.square + 0.01 * slope ** 2;
      own.value -= (RATE * own.mean) / (1 - 0.9 ** step) / (Math.sqrt(own.square / (1 - 0.99 ** step)) + 1e-8);
    });
  }
  return parameters.map(({ value }) => value);
}

function addGradient(gradient: number[], { right, wrong, weight }: Sample, weights: number[]): void {
  const oddsOf = (row: number[]) => {
    let score = 0;
    for (let i = 0; i < row.length; i++) score += (row[i] ?? 0) * (weights[i] ?? 0);
    return Math.exp(score);
  };
  const push = (row: number[], amount: number) => {
    for (let i = 0; i < row.length; i++) gradient[i] = (gradient[i] ?? 0) + amount * (row[i] ?? 0);
  };
  const odds = wrong.map(oddsOf);
  const against = odds.reduce((sum, own) => sum + own, 0);
  let pressure = 0;
  for (const row of right) {
    const share = weight / right.length / (oddsOf(row) + against);
    push(row, -share * against);
    pressure += share;
  }
  wrong.forEach((row, i) => void push(row, pressure * (odds[i] ?? 0)));
}
