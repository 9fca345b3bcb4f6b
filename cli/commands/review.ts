import { reviewChange } from '../../app/code/review.ts';
import { Problem } from '../../config/problem.ts';
import { type CommonOptions, EXIT, type Result } from '../command.ts';
import { withContext } from '../context.ts';
import { formatFindings } from '../output/code/findings.ts';
import { toSarif } from '../output/code/sarif.ts';

interface ReviewOptions extends CommonOptions {
  base?: string;
  head?: string;
  staged?: boolean;
  tests?: boolean;
  format?: 'text' | 'json' | 'sarif';
}

export function review(options: ReviewOptions): Promise<Result> {
  const { base, head, staged, tests, format = options.json ? 'json' : 'text' } = options;
  if (head !== undefined && base === undefined)
    throw new Problem('invalid', `--head needs --base: the branch that ${head} is to join.`);

  return withContext(options, async (context) => {
    const { findings, openCode } = await reviewChange.run({ base, head, staged, tests }, context);
    const exitCode = findings.duplicates.length + findings.violations.length > 0 ? EXIT.no : EXIT.done;
    if (format === 'json') return asJson(findings, exitCode);

    const code = await openCode();
    if (format === 'sarif') return asJson(toSarif(findings, code), exitCode);
    return { json: findings, text: formatFindings(findings, code), exitCode };
  });
}

function asJson(json: unknown, exitCode: number): Result {
  return { json, text: Buffer.from(`${JSON.stringify(json, null, 2)}\n`), exitCode };
}
