const CONTROLS = ['cancel', 'lookup', 'resume', 'feedback'] as const;

export type Route = 'run' | 'threads' | (typeof CONTROLS)[number];

/** A route is named by `?action=`, for hosts that give the kit one path, or else by the path's last segment. */
export function routeOf(url: URL): Route {
  // Never by the path, which may well be where an app has mounted the kit.
  if (url.searchParams.get('action') === 'threads') return 'threads';
  const name = url.searchParams.get('action') ?? url.pathname.split('/').findLast(Boolean);
  return CONTROLS.find((control) => control === name) ?? 'run';
}
