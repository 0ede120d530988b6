const CONTROLS = ['cancel', 'lookup', 'resume', 'feedback'] as const;

export type Route = 'run' | (typeof CONTROLS)[number];

/** A route is named by `?action=`, for hosts that give the kit one path, or else by the path's last segment. */
export function routeOf(url: URL): Route {
  const name = url.searchParams.get('action') ?? url.pathname.split('/').findLast(Boolean);
  return CONTROLS.find((control) => control === name) ?? 'run';
}
