import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

/** Compiles each file named tailwind.css. */
export const tailwind: Plugin = {
  name: 'tailwind',
  setup(build) {
    build.onLoad({ filter: /\/tailwind\.css$/ }, async ({ path }) => {
      const [{ default: postcss }, { default: plugin }] = await Promise.all([
        import('postcss'),
        import('@tailwindcss/postcss'),
      ]);
      const { css } = await postcss(plugin()).process(await readFile(path), { from: path });
      return { contents: css, loader: 'css' };
    });
  },
};
