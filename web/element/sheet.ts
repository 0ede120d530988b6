import callArguments from '../styles/arguments.css' with { type: 'text' };
import base from '../styles/base.css' with { type: 'text' };
import cards from '../styles/cards.css' with { type: 'text' };
import chat from '../styles/chat.css' with { type: 'text' };
import icons from '../styles/icons.css' with { type: 'text' };
import items from '../styles/items.css' with { type: 'text' };
import markdown from '../styles/markdown.css' with { type: 'text' };
import thread from '../styles/thread.css' with { type: 'text' };
import tools from '../styles/tools.css' with { type: 'text' };
import trust from '../styles/trust.css' with { type: 'text' };

const host = ':host { display: block; height: 100%; } :host([hidden]) { display: none; }';

let sheet: CSSStyleSheet | undefined;

/** One sheet for every element. Unlike a `<style>`, a constructed one needs nothing from a CSP. */
export function sharedSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    // jsdom's sheets cannot be filled.
    sheet.replaceSync?.(
      [host, base, icons, markdown, thread, cards, callArguments, chat, trust, items, tools].join('\n'),
    );
  }
  return sheet;
}
