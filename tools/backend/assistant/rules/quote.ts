// Turns notes into an answer. The rules cannot write, so they quote, and cite each statement.
import type { CitableNote } from '../notes.ts';

const isVerbatim = (block: string) => /^(```|\$\$)/.test(block);

function cite(block: string, marker: string): string {
  if (isVerbatim(block)) return block;
  const lines = block.split('\n').map((line, index) => {
    if (line.startsWith('|')) return index < 2 ? line : line.replace(/ \|$/, ` ${marker} |`);
    if (/^\*\*[^*]+\*\*$/.test(line)) return line;
    return line.replace(/(?<!^\d+)\.(?= )|\.?$(?<!^)/g, (stop, at) =>
      line[at - 1] === '.' ? '' : ` ${marker}${stop}`,
    );
  });
  return lines.join('\n');
}

/** Text from a user or a tool, so written that Markdown shows it as it is. */
export const literal = (text: string): string => text.replace(/[\\`*_[\]<>$~|#&]/g, '\\$&').replace(/\s+/g, ' ');

export const quoted = (notes: CitableNote[]): string =>
  notes
    .flatMap(({ title, body, label }) => [
      `**${title}**`,
      ...body.split('\n\n').map((block) => cite(block, `[${label}]`)),
    ])
    .join('\n\n');

export const summarised = (notes: CitableNote[]): string =>
  notes.map(({ excerpt, label }) => `- ${cite(excerpt, `[${label}]`)}`).join('\n');
