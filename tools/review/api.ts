// What the reviewer's page can ask for. Each route takes JSON and gives JSON.
import type { Label } from '../../web/dev/review/types.ts';
import { badRequest, HttpError, type Json, requiredId } from '../../web/server/http.ts';
import { evalCase, goldenCase, goldenVerdict } from './cases.ts';
import { mergeInto, recordsOf } from './files.ts';
import type { ReviewLogs } from './logs.ts';

export interface Outputs {
  dataset: string;
  golden: string;
  /** Who gives the labels. It is recorded with each. */
  labelledBy?: string;
  /** The address of the app that gave the answers. */
  app?: string;
}

const conflict = (message: string) => new HttpError(409, 'conflict', message);

const traceOfCase = ({ metadata }: Json) => metadata?.trace_id;
const traceOfGolden = (line: Json) => line.trace_id;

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

/** Puts a new label into each file that has the trace already, and gives those files. */
async function relabel(logs: ReviewLogs, { golden, dataset }: Outputs, label: Label): Promise<string[]> {
  const { traceId } = label;
  const updated = [];
  const line = recordsOf(golden).find((line) => traceOfGolden(line) === traceId);
  if (line) {
    mergeInto(golden, [{ ...line, ...goldenVerdict(label) }], traceOfGolden);
    updated.push(golden);
  }
  const row = recordsOf(dataset).some((line) => traceOfCase(line) === traceId) && logs.rowOf(traceId);
  const trace = row && (await logs.traceOf(row));
  if (row && trace && trace.runs.length > 0) {
    mergeInto(dataset, [evalCase(row, label, trace)], traceOfCase);
    updated.push(dataset);
  }
  return updated;
}

export function reviewRoutes(logs: ReviewLogs, outputs: Outputs): Record<string, (body: Json) => unknown> {
  return {
    summary({ reload }) {
      if (reload) logs.reload();
      return { ...logs.summary(), app: outputs.app };
    },
    list: (query) => Promise.all(logs.list(query).map((row) => logs.withPrompt(row))),
    trace(body) {
      const traceId = requiredId(body, 'traceId');
      return logs.traceOf(logs.rowOf(traceId) ?? { traceId });
    },
    async label(body) {
      const label = labelIn(body, outputs.labelledBy);
      logs.label(label);
      return { label, updated: await relabel(logs, outputs, label) };
    },
    async export() {
      const rows = logs.list({ filter: 'labelled' });
      if (rows.length === 0) throw conflict('Nothing is labelled yet. Choose Pass or Fail for a trace first.');
      const cases = [];
      for (const row of rows) {
        const trace = await logs.traceOf(row);
        if (trace.runs.length > 0) cases.push(evalCase(row, row.label as Label, trace));
      }
      mergeInto(outputs.dataset, cases, traceOfCase);
      return { file: outputs.dataset, written: cases.length, expired: rows.length - cases.length };
    },
    async golden(body) {
      const row = logs.rowOf(requiredId(body, 'traceId'));
      if (!row?.label) throw conflict('Choose Pass or Fail first.');
      const added = goldenCase(row.label, await logs.traceOf(row));
      if (!added) throw conflict('This answer has no support level, so there is nothing to calibrate.');
      const isNew = !recordsOf(outputs.golden).some((line) => traceOfGolden(line) === row.traceId);
      return { file: outputs.golden, isNew, total: mergeInto(outputs.golden, [added], traceOfGolden) };
    },
  };
}
