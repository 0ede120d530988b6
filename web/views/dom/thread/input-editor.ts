// The form in which a call's arguments are edited. A field that is left alone keeps its exact text.
import { indented, isRoundedByParsing, membersOf, objectOf } from '../../../session/json-text.ts';
import { button, el, fill, withAttributes } from '../base/elements.ts';
import { showsInTextBox, spelledJson, spelledText } from '../base/spelled.ts';
import { asArgument, fieldName, isJson } from './arguments.ts';
import { choicesFor, fieldLabel, fitsField, isRequired, schemaAt } from './schema.ts';
import type { ThreadStrings } from './strings.ts';

interface Settings {
  strings: ThreadStrings;
  schema: unknown;
  /** Whether a number that JavaScript would round can reach the tool. */
  keepsDigits: boolean;
}

const asEdited = (json: string, isText: boolean): string => (isText ? JSON.parse(json) : spelledJson(indented(json)));
const isPlainText = (json: string) => json[0] === '"' && showsInTextBox(JSON.parse(json));

/**
 * A value with a fixed set of choices is picked from a list, and text is edited as text. Any other value is edited as
 * JSON, and so is a text that has something to spell out.
 */
function fieldEditor(name: string, json: string, { strings, schema, keepsDigits }: Settings) {
  const choices = choicesFor(schemaAt(schema, name), json);
  const isText = (choices ?? [json]).every(isPlainText);
  const label = fieldLabel(schema, name);
  const required = isRequired(schema, name);
  const option = (choice: string) => new Option(asEdited(choice, isText), asEdited(choice, isText));
  const field = choices
    ? el('select', 'field', ...choices.map(option))
    : withAttributes(el('textarea', isText ? 'field' : 'field json'), { rows: 1 });
  withAttributes(field, { dir: isText ? 'auto' : 'ltr', 'aria-required': required || undefined });
  field.value = asEdited(json, isText);
  // A text box rewrites line ends, so the value itself cannot say whether it was edited.
  const untouched = field.value;
  const badge = !isText && !choices && /^["[{]/.test(json) && el('span', 'badge', 'JSON');
  const caption = el('span', 'field-name', fieldName(label), badge && ' ', badge);
  const isEmptied = () => !choices && field.value !== untouched && field.value.trim() === '';

  const editor = {
    name,
    field,
    element: el('label', 'labelled', asArgument(caption, label), asArgument(field, label)),
    /** With no schema, only the user can say that the field may be empty. */
    mayBeEmpty: required === false,
    asksIfEmpty: () => isEmptied() && required === undefined && !editor.mayBeEmpty,
    /** Undefined for a value that is left out. */
    read(): string | undefined {
      if (field.value === untouched) return json;
      if (isText) return JSON.stringify(field.value);
      return isEmptied() ? undefined : field.value.trim();
    },
    fault(): string {
      if (field.value === untouched) return '';
      const shown = spelledText(label);
      if (isEmptied()) return editor.mayBeEmpty ? '' : (required ? strings.fieldRequired : strings.fieldEmpty)(shown);
      const value = editor.read() as string;
      if (!isJson(value)) return /^[-\d]/.test(json) ? strings.fieldInvalid(shown) : strings.invalidJson;
      if (!keepsDigits && isRoundedByParsing(value)) return strings.tooManyDigits;
      return fitsField(schemaAt(schema, name), JSON.parse(value)) ? '' : strings.fieldInvalid(shown);
    },
  };
  return editor;
}

/** `typed` is what the boxes held when the editor was last seen. */
export function inputEditor(json: string, settings: Settings, typed?: readonly string[]) {
  const { strings } = settings;
  const members = membersOf(json);
  const editors = (members.length > 0 ? members : [[strings.input, json] as const]).map(([name, value]) =>
    fieldEditor(name, value, settings),
  );
  for (const [index, { field }] of editors.entries()) field.value = typed?.[index] ?? field.value;
  const problem = withAttributes(el('div', 'problem'), { role: 'alert' });

  function clearProblem(): void {
    fill(problem);
    for (const { field } of editors) withAttributes(field, { 'aria-invalid': undefined }).setCustomValidity('');
  }

  function showProblem(editor: (typeof editors)[number]): void {
    const fault = editor.fault();
    withAttributes(editor.field, { 'aria-invalid': true }).setCustomValidity(fault);
    const leaveEmpty = button('button', strings.leaveEmpty, () => {
      editor.mayBeEmpty = true;
      clearProblem();
      editor.field.focus();
    });
    fill(problem, el('p', '', fault), editor.asksIfEmpty() && leaveEmpty);
    editor.field.focus();
  }

  for (const { field } of editors) field.oninput = clearProblem;
  return {
    elements: editors.map((editor) => editor.element),
    problem,
    focus: () => editors[0]?.field.focus(),
    typed: () => editors.map((editor) => editor.field.value),
    /** The arguments as JSON, or undefined while one of them is not valid. */
    read(): string | undefined {
      clearProblem();
      const faulty = editors.find((editor) => editor.fault());
      if (faulty) return void showProblem(faulty);
      if (members.length === 0) return editors[0]?.read() ?? '{}';
      const values = editors.map((editor) => [editor.name, editor.read()]);
      return objectOf(values.filter((member): member is [string, string] => member[1] !== undefined));
    },
  };
}
