import { plural } from '../../../ui/format.ts';

/** What a figure is of. Of nothing there is no figure, and this says why. */
export function basis(amount: number, what: string): string {
  return amount > 0 ? `of ${plural(amount, what)}` : `no ${what}s`;
}
