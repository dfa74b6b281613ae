-- Numbers and stores a batch of messages.
--   ARGV    the limit on a channel's pins; how far back to look for a late copy's original; then for each message: channel id,
--           channel name, sender, target, messageId, JSON, cut digest, overhead, when its pin lapses, the seq that it replaces
--           ("" for what is absent; see stored-message.ts)
--   result  {current seq, for each message {seq, 1 if a duplicate, 1 if its pin was dropped, 1 if `replaces` was}}

local MAX_PINS, LATE_COPY_DEPTH = tonumber(ARGV[FIRST_ARG]), ARGV[FIRST_ARG + 1]
local FIRST_MESSAGE, ARGS_PER_MESSAGE = FIRST_ARG + 2, 10

-- The sandbox has no os.date. Years here begin in March, so that the leap day comes last.
local function isoTime(ms)
  local floor = math.floor
  local days, rest = floor(ms / 86400000) + 719468, ms % 86400000
  local year = floor(days / 365.2425) + 1
  local function firstDayOf(y) return 365 * y + floor(y / 4) - floor(y / 100) + floor(y / 400) end
  while firstDayOf(year) > days do year = year - 1 end
  local day, month = days - firstDayOf(year), 3
  for _, length in ipairs({ 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31 }) do
    if day < length then break end
    day, month = day - length, month + 1
  end
  if month > 12 then year, month = year + 1, month - 12 end
  return string.format('%04d-%02d-%02dT%02d:%02d:%02d.%03dZ', year, month, day + 1,
    floor(rest / 3600000), floor(rest / 60000) % 60, floor(rest / 1000) % 60, rest % 1000)
end

local function storedMessage(seq)
  local stored = call('HGET', MESSAGES, messageField(seq))
  return stored and cjson.decode(string.sub(stored, 1, -2))
end

-- These two follow window/admission.ts.
local function originalOf(channelId, messageId, json, cutDigest)
  local copy = messageId ~= '' and call('HGET', MESSAGES, copyField(channelId, messageId))
  if not copy then return nil end
  local message, latest = cjson.decode(json), struct.unpack('>d', copy)
  local function isSameValue(held)
    return held.content == message.content and held.truncated == message.truncated and held.target == message.target
      and held.messageType == message.messageType and held.correlationId == message.correlationId
  end
  if string.sub(copy, 9) == cutDigest and isSameValue(storedMessage(latest)) then return latest end
  if not message.occurredAt then return nil end
  local prefix = headerPrefix(channelId)
  for _, member in ipairs(call('ZREVRANGEBYLEX', MESSAGE_INDEX, '(' .. prefix .. RANGE_END, '[' .. prefix, 'LIMIT', 0, LATE_COPY_DEPTH)) do
    local seq, _, _, _, _, _, heldId = struct.unpack(HEADER, member, #prefix + 1)
    local held = heldId == messageId and seq ~= latest and storedMessage(seq)
    if held and held.occurredAt == message.occurredAt and isSameValue(held) then return seq end
  end
end

local function mayReplace(seq, channelId, senderId, target)
  local earlier = storedMessage(seq)
  return earlier and earlier.channelId == channelId and earlier.senderId == senderId and (earlier.target or '') == target
end

local function store(receivedAt, channelId, channelName, senderId, target, messageId, json, cutDigest, overhead, lapse, replaces)
  local original = originalOf(channelId, messageId, json, cutDigest)
  if original then return { original, 1, 0, 0 } end
  state.seq = state.seq + 1
  local channel, seq = changeChannel(channelId), state.seq
  local opening = string.format('{"windowSeq":%d,"receivedAt":"%s",', seq, receivedAt)
  local isReplacing = replaces ~= '' and mayReplace(tonumber(replaces), channelId, senderId, target)
  if isReplacing then
    raiseFormat()
    unpin(channel, tonumber(replaces))
    opening = opening .. '"replaces":' .. replaces .. ','
  end
  local cost = #opening + #json - 1 + tonumber(overhead)
  local isPinned = lapse ~= '' and select(2, pinsOf(channel)) < MAX_PINS and state.pinBytes + cost <= MAX_PIN_BYTES
  if isPinned then opening = opening .. '"pinnedUntil":"' .. isoTime(tonumber(lapse)) .. '",' end

  local stored, sender = opening .. string.sub(json, 2) .. ',', target == '' and '' or senderId
  local header = struct.pack(HEADER, seq, state.now, #stored, cost, #target, target, #sender, sender, #messageId, messageId)
  call('HSET', MESSAGES, messageField(seq), stored)
  if messageId ~= '' then call('HSET', MESSAGES, copyField(channelId, messageId), string.sub(header, 1, 8) .. cutDigest) end
  if isPinned then
    call('ZADD', MESSAGE_INDEX, '0', headerPrefix(channelId) .. header)
    pin(channel, seq, tonumber(lapse), cost)
  else
    call('ZADD', MESSAGE_INDEX, '0', headerPrefix(channelId) .. header, '0', 'o' .. string.sub(header, 1, 16) .. channelId)
  end

  if channel.count == 0 then state.filled = state.filled + 1 end
  if channelName ~= '' then channel.name = channelName end
  channel.count, channel.lastSeq, channel.lastActivity = channel.count + 1, seq, state.now
  state.bytes, state.clock = state.bytes + cost, state.now

  if isReplacing then
    local oldestChannelId, oldestTime = oldestMessage()
    if oldestTime <= state.now - TTL then dropOldest(oldestChannelId, 'expiry') end
  end
  trimChannel(channel)
  while heldBytes() > MAX_BYTES and oldestMessage() do dropOldest((oldestMessage()), 'bytes') end
  return { seq, 0, (lapse ~= '' and not isPinned) and 1 or 0, (replaces ~= '' and not isReplacing) and 1 or 0 }
end

return run(function()
  local closing = closingChannels()
  for at = FIRST_MESSAGE, #ARGV, ARGS_PER_MESSAGE do
    if closing[ARGV[at]] then return 'sweep' end
  end

  local receivedAt, outcomes, posted, channelIds = isoTime(state.now), {}, {}, {}
  for at = FIRST_MESSAGE, #ARGV, ARGS_PER_MESSAGE do
    local outcome = store(receivedAt, unpack(ARGV, at, at + ARGS_PER_MESSAGE - 1))
    outcomes[#outcomes + 1] = outcome
    if outcome[2] == 0 and not posted[ARGV[at]] then posted[ARGV[at]], channelIds[#channelIds + 1] = true, ARGV[at] end
  end
  if channelIds[1] then announce('channels', channelIds) end
  return 'ok', { state.seq, outcomes }
end)
