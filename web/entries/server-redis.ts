export { type RedisClient, type RedisStore, redisStore } from '../server/stores/redis.ts';
