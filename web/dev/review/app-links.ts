// An answer's relative links are to the app that gave it. Left alone, they would lead to the reviewer's own port.

function redirect(anchor: HTMLAnchorElement, app: string | undefined): void {
  const href = anchor.getAttribute('href') ?? '';
  if (anchor.origin !== location.origin || URL.canParse(href) || href.startsWith('#')) return;
  if (app) {
    anchor.href = new URL(href, app).href;
  } else {
    anchor.removeAttribute('href');
    anchor.title = `${href} is in your app. To open it from here, start the reviewer with --app URL.`;
  }
  anchor.querySelector('.rg-host')?.replaceChildren(app ? anchor.host : href);
  if (anchor.ariaLabel) anchor.ariaLabel = anchor.ariaLabel.replace(location.host, app ? anchor.host : href);
  anchor.title &&= anchor.title.replace(location.host, anchor.host);
}

/** Points the links that are drawn in `parent` at the app. Without its address, they show their path and are not links. */
export function linkToApp(parent: Element, app: () => string | undefined): void {
  new MutationObserver(() => {
    for (const anchor of parent.querySelectorAll<HTMLAnchorElement>('a[href]')) redirect(anchor, app());
  }).observe(parent, { childList: true, subtree: true });
}
