// The chat's behaviours as hooks, for markup that is the page's own.
import {
  type ChangeEvent,
  type ClipboardEvent,
  type KeyboardEvent,
  useContext,
  useEffect,
  useMemo,
  useState,
} from 'react';
import type { Session, SnapshotSource, UserAction } from '../../session/types.ts';
import { isSubmitKey } from '../../views/dom/base/text-entry.ts';
import { withTurnFields } from '../../views/dom/base/turn-fields.ts';
import { isAttaching } from '../../views/dom/chat/attachments.ts';
import { canStop, composerActions, hasContent } from '../../views/dom/chat/composer-actions.ts';
import type { ChatOptions } from '../../views/dom/chat/context.ts';
import type { DraftState } from '../../views/dom/chat/draft.ts';
import { type Follower, followText } from '../../views/dom/chat/follow.ts';
import { type ChatStrings, chatStrings } from '../../views/dom/chat/strings.ts';
import { pastedFiles } from '../../views/dom/chat/tray.ts';
import { useSelector } from './hooks.ts';
import { ViewContext } from './host.tsx';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';
import { useSyncExternalStore } from './peer.ts';

export type ComposerOptions = Pick<ChatOptions, 'attachments' | 'drafts' | 'whenWorking' | 'strings' | 'onAction'>;

const EMPTY: DraftState = { text: '', files: [], problems: [] };

/** The draft and what can be done with it. Within a chat's own components it needs neither argument. */
export function useComposer(session?: SnapshotSource, options?: ComposerOptions) {
  const around = useContext(ViewContext);
  const store = session ?? (around?.source as SnapshotSource | undefined);
  if (!store) throw new TypeError('Runglass: outside a chat, useComposer() needs a session.');
  const view = around?.source === store ? around : undefined;
  const { attachments, drafts, whenWorking, strings, onAction } = { ...view?.options(), ...options };
  const own = { attachments, drafts, whenWorking, strings, onAction };
  const latest = useLatest(own);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the options are compared by shape.
  const actions = useMemo(() => {
    const read = () => (shapeOf(latest.current) === shapeOf(own) ? latest.current : own);
    const given = withLatestFunctions(read);
    const dispatch = (action: UserAction) =>
      void (given.onAction ?? (store as Session).dispatch)(withTurnFields(store, action));
    const allStrings = { ...chatStrings, ...given.strings } as ChatStrings;
    return {
      ...composerActions(store, { options: given, strings: allStrings, dispatch }),
      dispatch,
      strings: allStrings,
    };
  }, [store, shapeOf(own)]);
  useEffect(() => actions.attachments.restore(), [actions]);

  const state = useSyncExternalStore(actions.draft.subscribe, actions.draft.get, () => EMPTY);
  // The chat's own composer also scrolls to the end, and adds whom the message mentions.
  const submit = () => (view?.composer() ?? actions).submit();
  return {
    text: state.text,
    setText: actions.setText,
    files: state.files.map((entry) => ({
      key: entry.key,
      name: entry.name,
      file: entry.file,
      busy: isAttaching(entry),
    })),
    /** Why files were not attached. */
    problems: state.problems,
    attach: actions.attachments.add,
    remove: actions.attachments.remove,
    canSend: hasContent(state),
    canStop: useSelector(store, ({ run }) => canStop(run)),
    submit,
    stop: () => actions.dispatch({ type: 'stop' }),
    /** For a `<textarea>`. */
    inputProps: {
      value: state.text,
      dir: 'auto',
      'aria-label': actions.strings.message,
      placeholder: actions.strings.placeholder || actions.strings.message,
      onChange: (event: ChangeEvent<HTMLTextAreaElement>) => actions.setText(event.target.value),
      onKeyDown(event: KeyboardEvent) {
        if (!isSubmitKey(event.nativeEvent)) return;
        event.preventDefault();
        submit();
      },
      onPaste(event: ClipboardEvent) {
        const files = pastedFiles(event.clipboardData);
        // A chat takes what is pasted anywhere within it.
        if (view?.composer() || attachments === false || files.length === 0) return;
        event.preventDefault();
        actions.attachments.add(files);
      },
    },
  };
}

/** Keeps the latest text in view. Give `scrollerRef` to the element that scrolls, and `contentRef` to its one child. */
export function useFollow(session: SnapshotSource) {
  const [scroller, scrollerRef] = useState<HTMLElement | null>(null);
  const [content, contentRef] = useState<HTMLElement | null>(null);
  const [following, setFollowing] = useState(true);
  const [follower, setFollower] = useState<Follower>();
  useEffect(() => {
    if (!scroller || !content) return;
    let last: boolean | undefined;
    const created = followText(scroller, content, session, (now) => {
      if (now !== last) setFollowing(now);
      last = now;
    });
    setFollower(created);
    return created.dispose;
  }, [scroller, content, session]);

  // Whoever sends a message wants to see its answer.
  const asked = useSelector(session, ({ messages }) => messages.findLast(({ role }) => role === 'user')?.key);
  useEffect(() => {
    if (asked !== undefined && session.getSnapshot().run.working) follower?.jump();
  }, [asked, session, follower]);
  return {
    scrollerRef: scrollerRef as (element: HTMLElement | null) => void,
    contentRef: contentRef as (element: HTMLElement | null) => void,
    following,
    jump: () => follower?.jump(),
  };
}
