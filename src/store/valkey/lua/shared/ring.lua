-- Channels and their messages. Channel records are cached for the call, and written back by saveRing.

local CHANNEL_RECORD = '>ddddd'
-- seq, received at, size, cost, then target, sender and messageId, each after its length.
-- Big-endian doubles from 0 up sort as their bytes do, so an index of these is in seq order.
local HEADER = '>ddI4I4I2c0I2c0I2c0'
-- The same, skipping all but seq, size, target and sender.
local HEADER_FOR_READERS = '>dxxxxxxxxI4xxxxI2c0I2c0'

local channels, changedChannels = {}, {}
local lost = { capacity = 0, bytes = 0, expiry = 0 }

local function decodeChannel(id, record)
  if not record then
    return { id = id, count = 0, lastSeq = 0, lastActivity = 0, lastEvicted = -1, lastExpired = -1, name = '' }
  end
  local count, lastSeq, lastActivity, lastEvicted, lastExpired, nameAt = struct.unpack(CHANNEL_RECORD, record)
  return {
    id = id, count = count, lastSeq = lastSeq, lastActivity = lastActivity, lastEvicted = lastEvicted,
    lastExpired = lastExpired, name = string.sub(record, nameAt), isStored = true,
  }
end

local function getChannel(id)
  channels[id] = channels[id] or decodeChannel(id, call('HGET', MESSAGES, 'c' .. id))
  return channels[id]
end

local function changeChannel(id)
  changedChannels[id] = true
  return getChannel(id)
end

local function readerPrefix(channelId) return 'r' .. channelId .. ID_END end
local function headerPrefix(channelId) return 'h' .. channelId .. ID_END end
local function copyField(channelId, messageId) return 'd' .. channelId .. ID_END .. messageId end
local function hasReaders(channelId) return membersUnder(AGENT_INDEX, readerPrefix(channelId), 1)[1] ~= nil end
local function heldBytes() return state.bytes + state.filled * CHANNEL_COST end

local function messageField(seq) return struct.pack('>c1d', 'm', seq) end

local function findHeader(channelId, seq)
  local prefix = headerPrefix(channelId)
  return string.sub(membersUnder(MESSAGE_INDEX, prefix .. struct.pack('>d', seq), 1)[1], #prefix + 1)
end

-- Gives the time at which each pin lapses, by its seq, and how many there are.
local function pinsOf(channel)
  if not channel.pins then
    local record = state.pinBytes > 0 and call('HGET', MESSAGES, 'p' .. channel.id)
    channel.pins = record and cmsgpack.unpack(record) or {}
  end
  local count = 0
  for _ in pairs(channel.pins) do count = count + 1 end
  return channel.pins, count
end

-- Gives its header.
local function oldestUnpinned(channel)
  local prefix, pins, count = headerPrefix(channel.id), pinsOf(channel)
  for _, member in ipairs(membersUnder(MESSAGE_INDEX, prefix, count + 1)) do
    if not pins[struct.unpack('>d', member, #prefix + 1)] then return string.sub(member, #prefix + 1) end
  end
end

local function clearChannel(channel)
  local isStored = channel.isStored
  channels[channel.id] = decodeChannel(channel.id)
  channels[channel.id].isStored = isStored
end

-- Removes a channel's oldest message that is not pinned. A cause makes it a loss, which leaves a mark.
local function dropOldest(channelId, cause)
  local channel = changeChannel(channelId)
  local header = oldestUnpinned(channel)
  local seq, _, _, cost, _, _, messageId = struct.unpack(HEADER, header)
  local seqBytes = string.sub(header, 1, 8)
  call('ZREM', MESSAGE_INDEX, headerPrefix(channelId) .. header, 'o' .. string.sub(header, 1, 16) .. channelId)
  local copy = messageId ~= '' and call('HGET', MESSAGES, copyField(channelId, messageId))
  if copy and string.sub(copy, 1, 8) == seqBytes then
    call('HDEL', MESSAGES, 'm' .. seqBytes, copyField(channelId, messageId))
  else
    call('HDEL', MESSAGES, 'm' .. seqBytes)
  end

  state.bytes = state.bytes - cost
  channel.count = channel.count - 1
  if cause then
    -- A former pin lies below the mark, which must not fall.
    local mark = cause == 'expiry' and 'lastExpired' or 'lastEvicted'
    channel[mark] = math.max(channel[mark], seq)
    lost[cause] = lost[cause] + 1
  end
  if channel.count == 0 then
    state.filled = state.filled - 1
    if not hasReaders(channelId) then clearChannel(channel) end
  end
end

-- A message and the pin that it replaces put a channel over by two. Only a capacity that was lowered leaves more to drop.
local function trimChannel(channel)
  local _, pinned = pinsOf(channel)
  local excess = math.min(channel.count - pinned - CAPACITY, math.max(budget, 2))
  for _ = 1, excess do dropOldest(channel.id, 'capacity') end
  budget = budget - math.max(excess - 2, 0)
end

-- Gives the channel and the time of receipt of the oldest message overall that is not pinned.
local function oldestMessage()
  local member = membersUnder(MESSAGE_INDEX, 'o', 1)[1]
  if member then return string.sub(member, 18), (struct.unpack('>d', member, 10)) end
end

local function saveRing()
  if not next(changedChannels) then return end
  for id in pairs(changedChannels) do
    local c = channels[id]
    if c.count > 0 or hasReaders(id) then
      local record = struct.pack(CHANNEL_RECORD, c.count, c.lastSeq, c.lastActivity, c.lastEvicted, c.lastExpired)
      call('HSET', MESSAGES, 'c' .. id, record .. c.name)
      if not c.isStored then call('ZADD', MESSAGE_INDEX, 0, 'c' .. id) end
    elseif c.isStored then
      call('HDEL', MESSAGES, 'c' .. id)
      call('ZREM', MESSAGE_INDEX, 'c' .. id)
    end
  end
  call('HSET', MESSAGES, '#seq', state.seq, '#bytes', state.bytes, '#filled', state.filled, '#clock', state.clock)
  if state.format > 1 then call('HSET', MESSAGES, '#pinBytes', state.pinBytes, '#unpins', state.unpins) end
  channels, changedChannels = {}, {}
end
