// An MCP App on the official SDK. It lists what it hears.
import { App } from '@modelcontextprotocol/ext-apps';

const app = new App({ name: 'Sample app', version: '1' });
const log = (text) => document.body.append(Object.assign(document.createElement('p'), { textContent: text }));
app.ontoolinputpartial = (input) => log(`partial ${JSON.stringify(input.arguments)}`);
app.ontoolinput = (input) => log(`input ${JSON.stringify(input.arguments)}`);
app.ontoolresult = (result) => {
  window.result = result;
  log(`result ${result.content[0].text} ${result._meta?.forView}`);
};
app.ontoolcancelled = ({ reason }) => log(`ended ${reason}`);
app.onteardown = () => app.callServerTool({ name: 'refresh', arguments: { last: true } }).then(() => ({}));
window.app = app;
app.connect().then(() => log('connected'));
