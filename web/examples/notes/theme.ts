const KEY = 'runglass-example:theme';

/** Applies the theme that the menu names, and brings it back after a reload. */
export function keepTheme(menu: HTMLSelectElement): void {
  menu.value = localStorage.getItem(KEY) ?? 'system';
  document.documentElement.dataset.theme = menu.value;
  menu.onchange = () => {
    document.documentElement.dataset.theme = menu.value;
    localStorage.setItem(KEY, menu.value);
  };
}
