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

local function clearChannel(channel)
  local isStored = channel.isStored
  channels[channel.id] = decodeChannel(channel.id)
  channels[channel.id].isStored = isStored
end

-- Removes a channel's oldest message. A cause makes it a loss, which leaves a mark.
local function dropOldest(channelId, cause)
  local channel, prefix = changeChannel(channelId), headerPrefix(channelId)
  local member = membersUnder(MESSAGE_INDEX, prefix, 1)[1]
  local seq, _, _, cost, _, _, messageId = struct.unpack(HEADER, member, #prefix + 1)
  local seqAndTime = string.sub(member, #prefix + 1, #prefix + 16)
  local seqBytes = string.sub(seqAndTime, 1, 8)
  call('ZREM', MESSAGE_INDEX, member, 'o' .. seqAndTime .. channelId)
  local copy = messageId ~= '' and call('HGET', MESSAGES, copyField(channelId, messageId))
  if copy and string.sub(copy, 1, 8) == seqBytes then
    call('HDEL', MESSAGES, 'm' .. seqBytes, copyField(channelId, messageId))
  else
    call('HDEL', MESSAGES, 'm' .. seqBytes)
  end

  state.bytes = state.bytes - cost
  channel.count = channel.count - 1
  if cause then
    channel[cause == 'expiry' and 'lastExpired' or 'lastEvicted'] = seq
    lost[cause] = lost[cause] + 1
  end
  if channel.count == 0 then
    state.filled = state.filled - 1
    if not hasReaders(channelId) then clearChannel(channel) end
  end
end

-- Gives the channel and the time of receipt of the oldest message overall.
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
  channels, changedChannels = {}, {}
end
