import type { Role } from '../../config/models.ts';
import { ErrorClass } from '../../store/shapes/span.ts';
import type { RunHistory } from '../../store/tables/stats/history.ts';
import { toolLabel } from '../tool-names.ts';
import { ratio, zeros } from './arithmetic.ts';

/** The calls of one tool or model that ended alike. */
export interface Calls {
  name: string;
  errorClass: ErrorClass | null;
  count: number;
}

export interface ModelCalls extends Calls {
  agent: Role | null;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  unpricedTokens: number;
  costUsd: number | null;
}

export function toolCallsIn(spans: RunHistory['spans']): Calls[] {
  const tools: Calls[] = [];
  for (const { name: written, errorClass } of spans.filter(({ kind }) => kind === 'tool')) {
    const name = toolLabel(written);
    const alike = tools.find((calls) => calls.name === name && calls.errorClass === errorClass);
    if (alike) alike.count++;
    else tools.push({ name, errorClass, count: 1 });
  }
  return tools;
}

export function modelCallsIn(spans: RunHistory['spans']): ModelCalls[] {
  const models: ModelCalls[] = [];
  for (const span of spans.filter(({ kind }) => kind === 'model')) {
    const { name, agent, errorClass, inputTokens, cachedTokens, outputTokens, costUsd } = span;
    const unpricedTokens = costUsd === null ? inputTokens + outputTokens : 0;
    const alike = models.find(
      (calls) => calls.name === name && calls.agent === agent && calls.errorClass === errorClass,
    );
    if (!alike) {
      models.push({
        name,
        agent,
        errorClass,
        count: 1,
        inputTokens,
        cachedTokens,
        outputTokens,
        unpricedTokens,
        costUsd,
      });
      continue;
    }
    alike.count++;
    alike.inputTokens += inputTokens;
    alike.cachedTokens += cachedTokens;
    alike.outputTokens += outputTokens;
    alike.unpricedTokens += unpricedTokens;
    if (costUsd !== null) alike.costUsd = (alike.costUsd ?? 0) + costUsd;
  }
  return models;
}

export function errorsIn(lists: Calls[][]) {
  const errors = zeros(ErrorClass.options);
  let [calls, failed] = [0, 0];
  for (const list of lists) {
    for (const { errorClass, count } of list) {
      calls += count;
      if (!errorClass) continue;
      failed += count;
      errors[errorClass] += count;
    }
  }
  return { calls, errorRate: ratio(failed, calls), errors };
}
