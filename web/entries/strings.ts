export { ar } from '../strings/ar.ts';
export { de } from '../strings/de.ts';
export { en, type Strings } from '../strings/en.ts';
export { es } from '../strings/es.ts';
export { fr } from '../strings/fr.ts';
export { ja } from '../strings/ja.ts';
export { zh } from '../strings/zh.ts';
