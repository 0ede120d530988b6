// The composer's model picker and toggles. Each adds one field to the body of every turn.
import { callPage } from '../../../session/callbacks.ts';
import { button, el, fill, whenChanged, withAttributes } from '../base/elements.ts';
import type { ChatPlugin, ComposerToolContext } from './context.ts';
import { itemsIn } from './draft-storage.ts';

interface ChoiceOptions<Value> {
  /** What shows until the user chooses, and again whenever the page changes it. */
  value?: Value;
  onChange?(value: Value): void;
}

export interface ModelPickerOptions extends ChoiceOptions<string> {
  /** The first is the default. */
  models: readonly { id: string; label?: string }[];
  /** The body's field: `model` by default. */
  name?: string;
  label?: string;
}

export interface ToggleOptions extends ChoiceOptions<boolean> {
  /** The body's field. */
  name: string;
  label: string;
}

interface Chosen {
  value: unknown;
  /** The page's value at the time. */
  over: unknown;
}

/** By field. A choice holds for every conversation in the tab, also where nothing may be stored. */
const chosen = new Map<string, Chosen | undefined>();

function choiceOf<Value>(name: string, { storage, settings }: ComposerToolContext<ChoiceOptions<Value>>) {
  const items = itemsIn(storage);
  const key = `choice:${name}`;
  function remember(choice?: Chosen): void {
    chosen.set(name, choice);
    items.write(key, JSON.stringify(choice) ?? '');
  }
  return {
    get(): Value | undefined {
      const { value } = settings();
      const choice = chosen.get(name) ?? items.readJson<Chosen>(key);
      if (choice && choice.over === value) return choice.value as Value;
      if (choice) remember();
      return value;
    },
    set(value: Value): void {
      remember({ value, over: settings().value });
      callPage(() => settings().onChange?.(value));
    },
  };
}

export function modelPicker(options: ModelPickerOptions): ChatPlugin<ModelPickerOptions> {
  const { name = 'model' } = options;
  return {
    settings: options,
    composerTool(context) {
      const choice = choiceOf(name, context);
      const control = el('select', 'model-picker');
      control.onchange = () => choice.set(control.value);
      const drawModels = whenChanged((_json: string) => {
        const { models } = context.settings();
        fill(control, ...models.map(({ id, label }) => withAttributes(el('option', '', label ?? id), { value: id })));
        control.hidden = models.length === 0;
      });
      function update(): void {
        const { models, label = context.strings.model, value } = context.settings();
        drawModels(JSON.stringify(models));
        withAttributes(control, { 'aria-label': label });
        control.value =
          [choice.get(), value].find((id) => models.some((model) => model.id === id)) ?? models[0]?.id ?? '';
      }
      update();
      return { control, update, fields: () => ({ [name]: control.value || undefined }) };
    },
  };
}

export function composerToggle(options: ToggleOptions): ChatPlugin<ToggleOptions> {
  return {
    settings: options,
    composerTool(context) {
      const choice = choiceOf(options.name, context);
      const control = button('button toggle', '', () => {
        choice.set(!choice.get());
        update();
      });
      function update(): void {
        const { label } = context.settings();
        if (control.textContent !== label) control.textContent = label;
        withAttributes(control, { 'aria-pressed': Boolean(choice.get()) });
      }
      update();
      return { control, update, fields: () => ({ [options.name]: control.getAttribute('aria-pressed') === 'true' }) };
    },
  };
}
