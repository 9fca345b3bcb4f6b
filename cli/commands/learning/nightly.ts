import { validate } from '../../../config/validation.ts';
import { JobName } from '../../../scripts/nightly/jobs.ts';
import { runNightNow } from '../../../scripts/nightly/night.ts';
import { formatReport, reportFile } from '../../../scripts/nightly/report.ts';
import { type CommonOptions, EXIT, type Result } from '../../command.ts';
import { inProject } from '../../in-project.ts';
import { whileInterruptible } from '../../interruptible.ts';
import { paint, progress } from '../../output/terminal.ts';

export async function nightly(options: CommonOptions & { only?: string[] }): Promise<Result> {
  const only = options.only
    ?.flatMap((names) => names.split(','))
    .map((name) => validate(JobName, name.trim().toLowerCase(), '--only'));

  return inProject(options, async (project) => {
    const onJob = (name: string) => progress(paint('dim', `${name}…`));
    const night = await whileInterruptible((signal) => runNightNow(project, { signal, only, onJob }));
    const report = reportFile(project.store.home, night);
    return {
      json: { ...night, report },
      text: `${formatReport(night)}\n\nReport: ${report}`,
      exitCode: night.status === 'failed' ? EXIT.no : EXIT.done,
    };
  });
}
