// Other libraries have no state for these outcomes, so they show as errors. The core writes the same words in a
// request and knows them in stored history.

export const NEVER_RAN = 'This call was cancelled and never ran.';
export const OUTCOME_UNKNOWN =
  'This call was cut off: outcome unknown, it may have happened. Do not repeat it without asking the user.';
