// What a tool's JSON Schema says about a field of its input.
import { named } from '../base/slot.ts';
import { capitalised, inWords, isRecord } from './labels.ts';

/** A longer description is an instruction to the model, and no label. */
const LABEL_CHARACTERS = 40;

type Fields = Record<string, unknown>;

const fieldsOf = (schema: unknown): Fields => (isRecord(schema) ? schema : {});
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** `step` is a member's name, or an item's place such as `[0]`. */
export function schemaAt(schema: unknown, step: string): Fields | undefined {
  const { properties, items } = fieldsOf(schema);
  const found = named(fieldsOf(properties), step) ?? (/^\[\d+]$/.test(step) ? items : undefined);
  return isRecord(found) ? found : undefined;
}

function ownLabel(schema: unknown, name: string): string {
  const field = named(fieldsOf(fieldsOf(schema).properties), name);
  if (!isRecord(field)) return name;
  const description = textOf(field.description)?.replace(/\.$/, '');
  const isShort = description && description.length <= LABEL_CHARACTERS;
  return textOf(field.title) || (isShort ? description : capitalised(inWords(name)));
}

/** A field that the schema does not know keeps its name, and so does one whose label another field shares. */
export function fieldLabel(schema: unknown, name: string): string {
  const label = ownLabel(schema, name);
  const others = Object.keys(fieldsOf(fieldsOf(schema).properties)).filter((other) => other !== name);
  return others.some((other) => ownLabel(schema, other) === label) ? name : label;
}

/** Undefined where there is no schema to say. */
export function isRequired(schema: unknown, name: string): boolean | undefined {
  const { properties, required } = fieldsOf(schema);
  return properties ? Array.isArray(required) && required.includes(name) : undefined;
}

/** The JSON of each value that the field may have, with its present one. Undefined if the user is free to type. */
export function choicesFor(field: Fields | undefined, json: string): string[] | undefined {
  const choices = field?.enum ?? (field?.type === 'boolean' && [true, false]);
  return Array.isArray(choices) ? [...new Set([...choices.map((choice) => JSON.stringify(choice)), json])] : undefined;
}

/** Whether an edited value is of the field's type. The tool's own schema checks the rest. */
export function fitsField(field: Fields | undefined, value: unknown): boolean {
  const type = field?.type;
  const kind = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const fits = (wanted: unknown) => wanted === kind || (wanted === 'integer' && Number.isInteger(value));
  return type === undefined || [type].flat().some(fits);
}
