import callArguments from '../../views/styles/arguments.css' with { type: 'text' };
import base from '../../views/styles/base.css' with { type: 'text' };
import cards from '../../views/styles/cards.css' with { type: 'text' };
import chat from '../../views/styles/chat.css' with { type: 'text' };
import icons from '../../views/styles/icons.css' with { type: 'text' };
import items from '../../views/styles/items.css' with { type: 'text' };
import markdown from '../../views/styles/markdown.css' with { type: 'text' };
import panels from '../../views/styles/panels.css' with { type: 'text' };
import prompts from '../../views/styles/prompts.css' with { type: 'text' };
import shell from '../../views/styles/shell.css' with { type: 'text' };
import steps from '../../views/styles/steps.css' with { type: 'text' };
import thread from '../../views/styles/thread.css' with { type: 'text' };
import tools from '../../views/styles/tools.css' with { type: 'text' };
import trust from '../../views/styles/trust.css' with { type: 'text' };

const host = ':host { display: block; height: 100%; } :host([shell]) { height: 0; } :host([hidden]) { display: none; }';

let sheet: CSSStyleSheet | undefined;

/** One sheet for every element. Unlike a `<style>`, a constructed one needs nothing from a CSP. */
export function sharedSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    // jsdom's sheets cannot be filled.
    sheet.replaceSync?.(
      [
        host,
        base,
        icons,
        markdown,
        thread,
        cards,
        steps,
        prompts,
        callArguments,
        chat,
        shell,
        trust,
        items,
        tools,
        panels,
      ].join('\n'),
    );
  }
  return sheet;
}
