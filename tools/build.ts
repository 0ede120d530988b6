import { buildProtocolFiles, buildWasm } from './build/cpp.ts';
import { buildPackage } from './build/package.ts';
import { main } from './setup/shell.ts';

await main(async () => {
  await buildWasm();
  await buildPackage();
  await buildProtocolFiles();
});
