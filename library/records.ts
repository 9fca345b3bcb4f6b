// The public types, derived from the schemas. The compiler writes an inferred type out in full, so the declarations
// that ship name no module behind them and no library. Only types are imported from here: it never runs.
import type { z } from 'zod';
import type * as reviews from '../app/code/review.ts';
import type * as verdicts from '../app/learning/rewards.ts';
import type * as datasets from '../features/datasets/export.ts';
import type * as requests from '../features/requests/shapes.ts';
import type * as search from '../memory/search/search.ts';
import type * as selection from '../rewards/datasets/selection.ts';
import type * as briefs from '../shapes/brief.ts';
import type * as findings from '../shapes/code/findings.ts';
import type * as events from '../shapes/event.ts';
import type * as runs from '../shapes/run.ts';

type InFull<T> = T extends object ? { [Key in keyof T]: InFull<T[Key]> } : T;
declare function inFull<T>(): InFull<T>;

const shapes = {
  request: inFull<Omit<requests.FeatureRequest, 'repo'>>(),
  message: inFull<requests.UserMessage>(),
  run: inFull<runs.Run>(),
  verdict: inFull<z.infer<typeof verdicts.Verdict>>(),
  taught: inFull<Omit<z.infer<typeof verdicts.giveVerdict.output>, keyof runs.Run>>(),
  event: inFull<events.RunEvent>(),
  numbering: inFull<Omit<events.NumberedEvent, 'event'>>(),
  review: inFull<Omit<z.infer<typeof reviews.ReviewRequest>, 'repo'>>(),
  findings: inFull<findings.ReviewFindings>(),
  found: inFull<search.SearchResult>(),
  brief: inFull<briefs.Brief>(),
  export: inFull<selection.ExportRequest & { out: string }>(),
  exported: inFull<Pick<datasets.Exported, 'file' | 'card' | 'rows' | 'warnings'>>(),
};

export type FeatureRequest = typeof shapes.request;
export type Message = typeof shapes.message;
export type Run = typeof shapes.run;
export type Attempt = Run['attempts'][number];
export type Verdict = typeof shapes.verdict;
export type JudgedRun = Run & typeof shapes.taught;
export type Lesson = JudgedRun['learned'][number];
export type RunEvent = typeof shapes.event;
export type NumberedEvent = typeof shapes.numbering & { event: RunEvent };
export type ReviewRequest = typeof shapes.review;
export type Findings = typeof shapes.findings;
export type Duplicate = Findings['duplicates'][number];
export type SearchResult = typeof shapes.found;
export type Brief = typeof shapes.brief;
export type ExportRequest = typeof shapes.export;
export type Exported = typeof shapes.exported;
