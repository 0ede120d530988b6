import { byId, create } from '../../notes/page.ts';

export interface Style {
  colors: string[];
  background: string;
  text: string;
  font: string;
  grid: boolean;
}

const style = (colors: string, background: string, text: string, font: string, grid = true): Style => ({
  colors: colors.split(' '),
  background,
  text,
  font,
  grid,
});

const presets = {
  Clean: style('#4349d2 #12a594 #e8833a #d6409f #7c8598', '#ffffff', '#1c1d22', 'sans-serif'),
  Midnight: style('#a3a9ff #4fd8c4 #ffb86b #ff8dcc #9aa3b5', '#1c1e26', '#ececf0', 'sans-serif'),
  Newsprint: style('#0f5499 #990f3d #0d7680 #b8860b #66605c', '#fff1e5', '#33302e', 'serif'),
  Terminal: style('#5af78e #57c7ff #f3f99d #ff6ac1 #c7c7c7', '#0c0f0d', '#d6e5d9', 'monospace', false),
};

/** Gives a way to read the style that was last applied. */
export function mountStyleGuide(onApply: () => void): () => Style {
  const form = byId<HTMLFormElement>('style-form');
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  let applied = matchMedia('(prefers-color-scheme: dark)').matches ? presets.Midnight : presets.Clean;

  const swatches = applied.colors.map((_, index) =>
    Object.assign(create('input', ''), { type: 'color', ariaLabel: `Series ${index + 1}` }),
  );
  byId('colors').append(...swatches);

  function show(shown: Style): void {
    for (const [index, swatch] of swatches.entries()) swatch.value = shown.colors[index] as string;
    for (const name of ['background', 'text', 'font'] as const) field(name).value = shown[name];
    field('grid').checked = shown.grid;
  }

  for (const [name, preset] of Object.entries(presets)) {
    const dots = preset.colors.slice(0, 3).map((color) => {
      const dot = create('span', 'dot');
      dot.style.background = color;
      return dot;
    });
    const button = Object.assign(create('button', 'preset', name, ...dots), { type: 'button' });
    Object.assign(button.style, { background: preset.background, color: preset.text, fontFamily: preset.font });
    button.onclick = () => show(preset);
    byId('presets').append(button);
  }

  form.onbeforetoggle = () => show(applied);
  form.onsubmit = (event) => {
    event.preventDefault();
    const colors = swatches.map(({ value }) => value).join(' ');
    applied = style(colors, field('background').value, field('text').value, field('font').value, field('grid').checked);
    form.hidePopover();
    onApply();
  };
  return () => applied;
}
