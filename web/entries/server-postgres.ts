export type { PostgresPool } from '../server/stores/postgres/database.ts';
export { type PostgresStore, type PostgresStoreOptions, postgresStore } from '../server/stores/postgres/store.ts';
