// The code that the script writes, where a model would write its own. Its first line holds the plan.
import { specFor, stepsFor } from './chart-spec.ts';
import { LAYOUT_CODE } from './layout-code.ts';
import type { Data, Plan } from './plan.ts';
import { POINTS_CODE } from './points-code.ts';

export const MOCK_CODE = `function generate() {
  const regions = { North: [42, 2.6], South: [58, 0.9], West: [24, 3.4] };
  return Object.entries(regions).flatMap(([region, [start, growth]], phase) =>
    Array.from({ length: 12 }, (_, month) => ({
      month: '2026-' + String(month + 1).padStart(2, '0') + '-01',
      region,
      revenue: Math.round(start + growth * month + 5 * Math.sin(month * 0.9 + phase * 2)),
    })));
}`;

const PLAN_OPENING = 'const plan = ';

export function chartCode(plan: Plan, data: Data): string {
  return `${PLAN_OPENING}${JSON.stringify(plan)}
const steps = ${JSON.stringify(stepsFor(plan, data))};
const spec = ${JSON.stringify(specFor(plan, data))};

${POINTS_CODE}

${LAYOUT_CODE}`;
}

/** Gives nothing for code that a real model wrote. */
export function planIn(code: string): Plan | undefined {
  const isOurs = code.startsWith(`${PLAN_OPENING}{"dataId":`);
  return isOurs ? JSON.parse(code.slice(PLAN_OPENING.length, code.indexOf('\n'))) : undefined;
}
