// Mounts a DOM view within React, and keeps it in step with its props.
import {
  type CSSProperties,
  createContext,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { addClassNames, type ClassNames } from '../../views/dom/base/class-names.ts';
import type { MountedChat } from '../../views/dom/chat/chat.ts';
import type { ChatOptions, Composer } from '../../views/dom/chat/context.ts';
import type { Mounted } from '../../views/dom/thread/context.ts';
import { useIsServerHtml } from './hooks.ts';
import { shapeOf, useLatest, withLatestFunctions } from './latest.ts';
import { markdownRenderers } from './markdown-components.tsx';
import { slotsFor } from './pieces.tsx';
import { type ComponentTables, createPortals, namesIn, Portals } from './portals.tsx';

export interface HostProps {
  className?: string;
  style?: CSSProperties;
  /** Classes to add, by the name of a stock element. */
  classNames?: ClassNames;
}

/** `value` is for a view of one message or part. */
export type ViewOptions = ChatOptions & { value?: unknown };
type MountedView = Mounted & Partial<Pick<MountedChat, 'composer'>> & { update?(options: ViewOptions): void };

interface MountProps<Source> extends HostProps {
  mount(parent: HTMLElement, source: Source, options: ViewOptions): MountedView;
  source: Source;
  composerRef?: Ref<Composer>;
}

/** What the components within a view can know of it. */
export const ViewContext = /* @__PURE__ */ createContext<
  { source: unknown; options(): ChatOptions; composer(): Composer | undefined } | undefined
>(undefined);

/** These reach a view that stays as it is. A change in any other mounts it again. */
function lastingOptions({ suggestions, welcome, value, plugins, ...rest }: ViewOptions) {
  return [rest, plugins?.map(({ settings, ...plugin }) => [plugin, (settings as { name?: string })?.name])];
}

export function useClassNames(root: () => Element | null | undefined, classNames: ClassNames | undefined): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the classes are compared by value.
  useLayoutEffect(() => {
    const element = root();
    return classNames && element ? addClassNames(element, classNames) : undefined;
  }, [JSON.stringify(classNames)]);
}

function Mount<Source>({ mount, source, composerRef, className, style, classNames, ...rest }: MountProps<Source>) {
  const { tools, approvals, data, toolCards, components, ...options } = rest as ComponentTables;
  const tables = { tools, approvals, data, toolCards, components };
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<MountedView>(undefined);
  const [portals] = useState(createPortals);
  const latest = useLatest({ options: options as ViewOptions, tables });
  const shape = shapeOf([lastingOptions(options), Object.values(tables).map(namesIn)]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new shape of the options calls for a new view.
  useLayoutEffect(() => {
    const parent = host.current as HTMLElement;
    const { value, ...given } = withLatestFunctions(() => latest.current.options);
    const own = markdownRenderers(portals, latest.current.tables.components ?? {}, parent);
    const mounted = mount(parent, source, {
      ...given,
      ...slotsFor(portals, latest.current.tables),
      value: latest.current.options.value,
      markdown: { ...given.markdown, renderers: { ...given.markdown?.renderers, ...own.renderers } },
    });
    view.current = mounted;
    return () => {
      mounted.dispose();
      own.dispose();
    };
  }, [mount, source, shape]);

  useLayoutEffect(() => view.current?.update?.(latest.current.options));
  useClassNames(() => host.current, classNames);

  // It outlasts the view, so a page may keep it.
  useImperativeHandle(composerRef, () => {
    const composer = () => view.current?.composer as Composer;
    return {
      get text() {
        return composer().text;
      },
      set text(text) {
        composer().text = text;
      },
      attach: (files) => composer().attach(files),
      focus: () => composer().focus(),
      submit: () => composer().submit(),
    };
  }, []);

  const context = useMemo(
    () => ({ source, options: () => latest.current.options, composer: () => view.current?.composer }),
    [source, latest],
  );
  return (
    <ViewContext.Provider value={context}>
      <div ref={host} className={className} style={style} />
      <Portals portals={portals} tables={tables} />
    </ViewContext.Provider>
  );
}

/** `children` is what the server renders. The other props are the view's options and components. */
export function Host<Source>({ children, ...props }: MountProps<Source> & { children?: ReactNode }) {
  if (!useIsServerHtml()) return <Mount {...props} />;
  return (
    <div className={props.className} style={props.style}>
      {children}
    </div>
  );
}
