const CHECKS = String.raw`\b(?:tests?|specs?|checks?|suites?|ci)\b`;
const PASS = String.raw`\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b`;
const BETWEEN = String.raw`(?:\s+(?:are|is|were|was|have|has|been|all|now|still|both|do|does|cases?|runs?|ran|and))*\s+`;
const CLAIM = new RegExp(`${CHECKS}:?${BETWEEN}${PASS}|\\bpass(?:es|ed|ing)\\s+(?:all|every)\\b.{0,30}${CHECKS}`, 'i');
/** A denial, a hope or a condition is no claim. */
const HEDGE =
  /\b(?:not|no|never|cannot|unable|should|may|might|could|would|if|whether|until|once|except|but)\b|n['’]t\b/i;

/** The words, if any, in which a summary states that the tests pass. English only. */
export function claimOfSuccess(summary: string): string | undefined {
  return summary
    .split(/[.!;](?:\s|$)|\n/)
    .map((sentence) => sentence.trim())
    .find(
      (sentence) => CLAIM.test(sentence) && !HEDGE.test(sentence.replace(/\b(?:with )?no (?:failures|errors)\b/i, '')),
    );
}
