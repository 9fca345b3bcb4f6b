import type { Isolation } from '../../workspace/sandbox/availability.ts';

export const NO_REVIEWER =
  'No Reviewer model is set, so the checks and the duplicate gate alone decide. Set models.reviewer or BURNISH_MODEL for a review, and for new lessons.';

export function unseenCosts(name: string): string {
  return `Burnish cannot see what ${name} spends. Its usage figures and cost limits leave that out; limits.minutes and limits.attempts apply.`;
}

export function unconfined(name: string, { kind }: Isolation): string | undefined {
  if (kind === 'sandbox') return undefined;
  return `There is no sandbox, so ${name} runs with your permissions. It can read all that you can, and asks Burnish for no approval.`;
}
