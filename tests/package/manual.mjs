// Reads the pages of the manual.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { root } from '../../tools/setup/shell.ts';

export const docPages = readdirSync(join(root, 'docs'))
  .filter((file) => file.endsWith('.md'))
  .map((file) => `docs/${file}`);

export const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(root, page), 'utf8'), {});

/** A fence's first word is its language. `file=NAME` after that names the file that a reader saves it as. */
export function fencesIn(page) {
  return tokensOf(page)
    .filter(({ type }) => type === 'fence')
    .map(({ info, content, map }) => {
      const [language, ...flags] = info.split(/\s+/);
      return { language, flags, code: content, line: map[0] + 1, file: info.match(/file=(\S+)/)?.[1] };
    });
}
