export { type RedisClient, type RedisStore, type RedisStoreOptions, redisStore } from '../server/stores/redis.ts';
