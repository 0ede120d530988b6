// The form in which a call's arguments are edited. A field that is left alone keeps its exact text.
import { indented, isRoundedByParsing, membersOf, objectOf } from '../../../session/json-text.ts';
import { el, withAttributes } from '../base/elements.ts';
import { showsInTextBox, spelledJson } from '../base/spelled.ts';
import { asArgument, fieldName, isJson } from './arguments.ts';
import type { ThreadStrings } from './strings.ts';

/** Text is edited as text. Any other value is edited as JSON, and so is a text that has something to spell out. */
function fieldEditor(name: string, json: string, strings: ThreadStrings, keepsDigits: boolean) {
  const isText = json[0] === '"' && showsInTextBox(JSON.parse(json));
  const field = withAttributes(el('textarea', isText ? 'field' : 'field json'), {
    rows: 1,
    dir: isText ? 'auto' : 'ltr',
  });
  field.value = isText ? JSON.parse(json) : spelledJson(indented(json));
  // A text box rewrites line ends, so the value itself cannot say whether it was edited.
  const untouched = field.value;
  const caption = el('span', 'field-name', fieldName(name), !isText && ' ', !isText && el('span', 'badge', 'JSON'));
  return {
    name,
    field,
    element: el('label', 'labelled', asArgument(caption, name), asArgument(field, name)),
    read(): string {
      field.setCustomValidity('');
      if (field.value === untouched) return json;
      if (isText) return JSON.stringify(field.value);
      if (!isJson(field.value)) field.setCustomValidity(strings.invalidJson);
      else if (!keepsDigits && isRoundedByParsing(field.value)) field.setCustomValidity(strings.tooManyDigits);
      return field.value;
    },
  };
}

/** `keepsDigits` says whether a number that JavaScript would round can reach the tool. */
export function inputEditor(json: string, strings: ThreadStrings, keepsDigits: boolean) {
  const members = membersOf(json);
  const editors = (members.length > 0 ? members : [[strings.input, json] as const]).map(([name, value]) =>
    fieldEditor(name, value, strings, keepsDigits),
  );
  return {
    elements: editors.map((editor) => editor.element),
    focus: () => editors[0]?.field.focus(),
    /** The fields to add to the approval, or undefined while one of them is not valid. */
    read(): { input?: unknown; inputText?: string } | undefined {
      const values = editors.map((editor): [string, string] => [editor.name, editor.read()]);
      if (!editors.every((editor) => editor.field.reportValidity())) return undefined;
      const edited = members.length > 0 ? objectOf(values) : (values[0]?.[1] as string);
      if (indented(edited) === indented(json)) return {};
      return isRoundedByParsing(edited) ? { inputText: edited } : { input: JSON.parse(edited) };
    },
  };
}
