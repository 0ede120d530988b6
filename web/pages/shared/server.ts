// How a page that the command serves reaches its server.
const token = new URLSearchParams(location.search).get('token');

/** With no token, the app's own cookies say who is asking. */
export const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};

export const main = document.querySelector('main') as HTMLElement;
