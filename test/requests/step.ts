import { minutesAgo } from "../briefing/view.ts";

/** An hour-old message of the thread "k". */
export const step = (messageType, senderId, target, rest = {}) => ({
  messageType,
  senderId,
  ...(target && { target }),
  correlationId: "k",
  content: `${messageType} by ${senderId}`,
  receivedAt: minutesAgo(60),
  ...rest,
});
