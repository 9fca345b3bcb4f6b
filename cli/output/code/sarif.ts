import { hash } from 'node:crypto';
import { byGuard } from '../../../agents/violations.ts';
import type { ReviewedCode } from '../../../app/code/review.ts';
import { VERSION } from '../../../config/package-file.ts';
import type { Place } from '../../../shapes/attempt.ts';
import type { ReviewFindings } from '../../../shapes/code/findings.ts';
import { ruleIdOf, type Violation } from '../../../shapes/learning/guard.ts';

const RULE = {
  id: 'duplicate-function',
  name: 'DuplicateFunction',
  shortDescription: { text: 'A function repeats another' },
  fullDescription: {
    text: 'An added or changed function has nearly the structure of another function in the repository.',
  },
  help: {
    text: 'Use the original. To keep both, put the comment "burnish-allow-duplicate: YOUR REASON" above the copy.',
  },
  defaultConfiguration: { level: 'error' },
};

/** SARIF 2.1.0, with the fields that GitHub's code scanning requires. */
export function toSarif(
  { duplicates, violations, unchecked, skippedGuards }: ReviewFindings,
  { read, lineAt }: ReviewedCode,
) {
  const locationOf = (place: Place) => {
    const lastLine = read(place).split('\n').at(-1) ?? '';
    return {
      artifactLocation: artifactAt(place.file),
      region: { startLine: place.startLine, startColumn: 1, endLine: place.endLine, endColumn: lastLine.length + 1 },
    };
  };

  const results = duplicates.map((duplicate) => {
    const { symbol, original, similarity, reuse } = duplicate;
    return {
      ruleId: RULE.id,
      level: 'error',
      message: {
        text: `${plain(symbol)} repeats [${plain(original.symbol)}](1), cosine ${similarity.toFixed(2)}. Reuse it: ${plain(reuse ?? '')}`,
      },
      locations: [{ physicalLocation: locationOf(duplicate) }],
      relatedLocations: [{ id: 1, physicalLocation: locationOf(original), message: { text: 'The original' } }],
      partialFingerprints: {
        primaryLocationLineHash: fingerprintOf(duplicate.file, symbol, original.file, original.symbol),
      },
    };
  });

  const noteOn = (file: string, level: string, text: string) => ({
    level,
    message: { text: plain(text) },
    locations: [{ physicalLocation: { artifactLocation: artifactAt(file) } }],
  });
  const notes = [
    ...unchecked.map(({ file, reason }) => noteOn(file, 'note', `Not checked: ${reason}`)),
    ...skippedGuards.map(({ lessonId, file, reason }) =>
      noteOn(file, 'warning', `${ruleIdOf(lessonId)} could not run. ${reason}`),
    ),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'Burnish',
            version: VERSION,
            rules: [RULE, ...byGuard(violations).map(([first]) => ruleOfGuard(first))],
          },
        },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notes }],
        results: [...results, ...resultsOfGuards(violations, lineAt)],
      },
    ],
  };
}

function ruleOfGuard({ lessonId, text }: Violation) {
  return {
    id: ruleIdOf(lessonId),
    shortDescription: { text },
    fullDescription: { text },
    help: { text: `${text} To keep a line, put the comment "ast-grep-ignore" above it.` },
    defaultConfiguration: { level: 'error' },
  };
}

function resultsOfGuards(violations: Violation[], lineAt: ReviewedCode['lineAt']) {
  const repeats = new Map<string, number>();
  return violations.map((violation) => {
    const { lessonId, file, line, text } = violation;
    const code = lineAt(violation);
    const fingerprint = fingerprintOf(lessonId, file, code.trim());
    repeats.set(fingerprint, (repeats.get(fingerprint) ?? 0) + 1);
    const region = { startLine: line, startColumn: 1, endLine: line, endColumn: code.length + 1 };
    return {
      ruleId: ruleIdOf(lessonId),
      level: 'error',
      message: { text: plain(text) },
      locations: [{ physicalLocation: { artifactLocation: artifactAt(file), region } }],
      partialFingerprints: { primaryLocationLineHash: `${fingerprint}:${repeats.get(fingerprint)}` },
    };
  });
}

function artifactAt(file: string) {
  return { uri: file.split('/').map(encodeURIComponent).join('/') };
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function plain(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/\{(\d+)\}/g, '{{$1}}');
}

/** Without line numbers, so that an alert stays the same alert when code above it moves. */
function fingerprintOf(...parts: string[]): string {
  return hash('sha256', parts.join('\0')).slice(0, 32);
}
