import { channelPost } from "./channel-post.ts";
import { channelRead } from "./channel-read.ts";
import type { Tool } from "./tool.ts";

/** What every host offers its model. */
export const TOOLS: readonly Tool[] = [channelRead, channelPost];
export const TOOL_NAMES = TOOLS.map(({ name }) => name);
