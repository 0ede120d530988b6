// Sample diffs and logs. A real page would fetch them.

export const diffs = new Map(
  Object.entries({
    'diff/orders-index': `--- /dev/null
+++ b/db/migrations/042.sql
@@ -0,0 +1,2 @@
+CREATE INDEX CONCURRENTLY orders_by_customer
+  ON orders (customer_id, created_at DESC);`,
    'diff/rounding-1': `--- a/src/invoice.ts
+++ b/src/invoice.ts
@@ -14,3 +14,4 @@
 export function total(lines: Line[]): number {
-  return sum(lines.map((line) => Math.round(line.cents)));
+  const cents = sum(lines.map((line) => line.cents));
+  return Math.floor(cents);
 }`,
    'diff/rounding-2': `--- a/src/invoice.ts
+++ b/src/invoice.ts
@@ -14,4 +14,4 @@
 export function total(lines: Line[]): number {
   const cents = sum(lines.map((line) => line.cents));
-  return Math.floor(cents);
+  return Math.round(cents);
 }`,
    'diff/http-retry': `--- a/src/http.ts
+++ b/src/http.ts
@@ -8,3 +8,3 @@
 export async function get(url: string) {
-  return request(url);
+  return withRetries(() => request(url), { attempts: 3, pauseMs: 200 });
 }`,
  }),
);

export function checkLog(check: string, outcome: 'passed' | 'failed'): string {
  const result = outcome === 'passed' ? 'No problems found.' : 'FAIL rounds half a cent up\n  expected 1001, got 1000';
  return `$ npm run ${check}\nCI_TOKEN=sample-only-1234567890\n${result}`;
}
