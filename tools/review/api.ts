// What the reviewer's page can ask for. Each route takes JSON and gives JSON.
import type { Label } from '../../web/dev/review/types.ts';
import { badRequest, HttpError, type Json, requiredId } from '../../web/server/http.ts';
import { evalCase, goldenCase } from './cases.ts';
import { mergeInto } from './files.ts';
import type { ReviewLogs } from './logs.ts';

export interface Outputs {
  dataset: string;
  golden: string;
  /** Who gives the labels. It is recorded with each. */
  labelledBy?: string;
}

const conflict = (message: string) => new HttpError(409, 'conflict', message);

function labelIn(body: Json, labelledBy?: string): Label {
  const { verdict, tags = [], expected = '' } = body;
  if (verdict !== 'pass' && verdict !== 'fail') throw badRequest('"verdict" must be "pass" or "fail".');
  if (!Array.isArray(tags) || [expected, ...tags].some((text) => typeof text !== 'string')) {
    throw badRequest('"tags" must be a list of strings, and "expected" a string.');
  }
  const named = new Set<string>(tags.map((tag) => tag.trim()).filter(Boolean));
  const traceId = requiredId(body, 'traceId');
  return { traceId, verdict, tags: [...named], expected: expected.trim() || undefined, labelledBy };
}

export function reviewRoutes(logs: ReviewLogs, outputs: Outputs): Record<string, (body: Json) => unknown> {
  return {
    summary({ reload }) {
      if (reload) logs.reload();
      return logs.summary();
    },
    list: (query) => logs.list(query),
    trace: (body) => logs.runsOf(requiredId(body, 'traceId')),
    label(body) {
      const label = labelIn(body, outputs.labelledBy);
      logs.label(label);
      return label;
    },
    async export() {
      const rows = logs.list({ filter: 'labelled' });
      if (rows.length === 0) throw conflict('Nothing is labelled yet. Choose Pass or Fail for a trace first.');
      const cases = [];
      for (const row of rows) {
        const runs = await logs.runsOf(row.traceId);
        if (runs.length > 0) cases.push(evalCase(row, row.label as Label, runs));
      }
      mergeInto(outputs.dataset, cases, ({ metadata }) => metadata?.trace_id);
      return { file: outputs.dataset, written: cases.length, expired: rows.length - cases.length };
    },
    async golden(body) {
      const traceId = requiredId(body, 'traceId');
      const label = logs.list({ filter: 'labelled' }).find((row) => row.traceId === traceId)?.label;
      if (!label) throw conflict('Choose Pass or Fail first.');
      const added = goldenCase(label, await logs.runsOf(traceId));
      if (!added) throw conflict('This answer has no support level, so there is nothing to calibrate.');
      return { file: outputs.golden, total: mergeInto(outputs.golden, [added], (line) => line.trace_id) };
    },
  };
}
