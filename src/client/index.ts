export type * from "../protocol/types.ts";
export { ChannelClient, type ReadOptions } from "./client.ts";
export { ChannelClientError, ConnectionError, HttpError, InvalidReplyError, TimeoutError } from "./errors.ts";
export type { FollowEvent, FollowOptions } from "./follow.ts";
export type { CallOptions, ClientOptions } from "./transport.ts";
