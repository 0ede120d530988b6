export interface Style {
  colors: string[];
  background: string;
  text: string;
  font: string;
  grid: boolean;
}

export const style = (colors: string, background: string, text: string, font: string, grid = true): Style => ({
  colors: colors.split(' '),
  background,
  text,
  font,
  grid,
});

export const presets = {
  Clean: style(
    '#4349d2 #12a594 #e8833a #d6409f #7c8598 #3aa5e8 #8a5a2b #8bb92d #c62f2f #b48cf2',
    '#ffffff',
    '#1c1d22',
    'sans-serif',
  ),
  Midnight: style(
    '#a3a9ff #4fd8c4 #ffb86b #ff8dcc #9aa3b5 #3a9be8 #f5ef7a #7fc241 #f2594b #b45cf0',
    '#1c1e26',
    '#ececf0',
    'sans-serif',
  ),
  Newsprint: style(
    '#0f5499 #990f3d #0d7680 #b8860b #66605c #5aa9dc #e2683c #6b9b37 #7a4ba0 #e58fb0',
    '#fff1e5',
    '#33302e',
    'serif',
  ),
  Terminal: style(
    '#5af78e #57c7ff #f3f99d #ff6ac1 #c7c7c7 #ff9f43 #a97bff #ff5c57 #1f9e89 #4a6cf7',
    '#0c0f0d',
    '#d6e5d9',
    'monospace',
    false,
  ),
};
