const STEPS = [0.1, 0.2, 0.5, 1, 2];

/** Three round ticks that span the values, zero and `leastTop`. A scale without zero would make noise look like a trend. */
export function ticksFor(values: number[], leastTop: number): [number, number, number] {
  const bottom = Math.floor(Math.min(0, ...values));
  const most = Math.max(leastTop, ...values);
  const top = STEPS.find((step) => step >= most) ?? Math.ceil(most);
  return [bottom, bottom < 0 ? 0 : top / 2, top];
}
