const KEY = 'runglass-example:theme';

/** Applies the theme that was chosen last, and gives its name. */
export function applyTheme(): string {
  const theme = localStorage.getItem(KEY) ?? 'system';
  document.documentElement.dataset.theme = theme;
  return theme;
}

/** Applies the theme that the menu names, and brings it back after a reload. */
export function keepTheme(menu: HTMLSelectElement): void {
  menu.value = applyTheme();
  menu.onchange = () => {
    localStorage.setItem(KEY, menu.value);
    applyTheme();
  };
}
