import 'runglass/nowasm';

export { default } from './dom.ts';
