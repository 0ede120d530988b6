import { byId, create } from '../../notes/page.ts';
import { presets, type Style, style } from '../styles.ts';

/** Gives a way to read the style that was last applied. */
export function mountStyleGuide(saved: Style | undefined, onApply: (applied: Style) => void): () => Style {
  const form = byId<HTMLFormElement>('style-form');
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  let applied = saved ?? (matchMedia('(prefers-color-scheme: dark)').matches ? presets.Midnight : presets.Clean);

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
    onApply(applied);
  };
  return () => applied;
}
