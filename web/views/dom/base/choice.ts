import { button } from './elements.ts';

/** A button that ignores the second click of a double click, which would land on whatever has taken its place. */
export const choice = (label: string, choose: () => void, names = 'button') =>
  button(names, label, (event) => event.detail < 2 && choose());
