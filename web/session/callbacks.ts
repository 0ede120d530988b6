/** Calls the page's own code, whose fault must not stop the work that it is told about. The error goes to the console. */
export function callPage<Result>(callback: () => Result): Result | undefined {
  const report = (error: unknown) => (globalThis.reportError ?? console.error)(error);
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(report);
    return result;
  } catch (error) {
    report(error);
    return undefined;
  }
}
