// The one entry that acts on import, so that a script tag is all that a page needs.
import { defineChatElement } from '../bindings/element/element.ts';

defineChatElement();

export type { RunglassChatElement } from '../bindings/element/element.ts';
export { defineChatElement };
