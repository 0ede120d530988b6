import { mountThreadList, type ThreadListOptions } from '../../features/threads/list-view.ts';
import type { Threads, ThreadsSnapshot } from '../../features/threads/types.ts';
import { Host, type HostProps } from './host.tsx';
import { useSyncExternalStore } from './peer.ts';
import type { ListComponents } from './pieces.tsx';

export interface ThreadListProps extends HostProps, Omit<ThreadListOptions, 'pieces'> {
  threads: Threads;
  components?: ListComponents;
}

/** The list and the current session. Growing text does not change them. */
export function useThreads<Metadata>(threads: Threads<Metadata>): ThreadsSnapshot<Metadata> {
  return useSyncExternalStore(threads.subscribe, threads.getSnapshot, threads.getSnapshot);
}

const mount = (parent: HTMLElement, threads: Threads, options: object) => mountThreadList(parent, threads, options);

/** It fills its parent's height. */
export function ThreadList({ threads, className = '', ...props }: ThreadListProps) {
  return <Host {...props} source={threads} className={`rg-fill ${className}`} mount={mount} />;
}
