/** An esbuild plugin that leaves Shiki's other grammars out of a fixture, as bundling them all takes seconds. */
export const onlyGrammars = (...names) => ({
  name: 'only-grammars',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@shikijs\/langs\// }, ({ path }) => ({
      external: !names.includes(path.split('/').at(-1)),
    })),
});
