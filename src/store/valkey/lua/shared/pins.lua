-- A pin stays in its channel's index, but is out of the order in which expiry and the byte bound take messages.

local function pinMember(channelId, seq, lapse) return 'p' .. struct.pack('>dd', lapse, seq) .. channelId end

local function savePins(channel)
  changeChannel(channel.id)
  if next(channel.pins) then
    call('HSET', MESSAGES, 'p' .. channel.id, cmsgpack.pack(channel.pins))
  else
    call('HDEL', MESSAGES, 'p' .. channel.id)
  end
end

local function pin(channel, seq, lapse, cost)
  raiseFormat()
  pinsOf(channel)[seq] = lapse
  state.pinBytes = state.pinBytes + cost
  call('ZADD', MESSAGE_INDEX, 0, pinMember(channel.id, seq, lapse))
  savePins(channel)
end

-- Gives the time of the message's receipt, or nil if it was not pinned.
local function unpin(channel, seq)
  local lapse = pinsOf(channel)[seq]
  if not lapse then return nil end
  local header, field = findHeader(channel.id, seq), messageField(seq)
  local _, receivedAt, _, cost = struct.unpack(HEADER, header)
  call('ZREM', MESSAGE_INDEX, pinMember(channel.id, seq, lapse))
  call('ZADD', MESSAGE_INDEX, 0, 'o' .. string.sub(header, 1, 16) .. channel.id)
  call('HSET', MESSAGES, field, (string.gsub(call('HGET', MESSAGES, field), '"pinnedUntil":"[^"]*",', '', 1)))
  channel.pins[seq] = nil
  state.pinBytes, state.unpins = state.pinBytes - cost, state.unpins + 1
  savePins(channel)
  return receivedAt
end

-- Gives the channel and seq of a pin whose time is up, or of the one nearest to it where the byte bound was lowered.
local function duePin()
  local member = state.pinBytes > 0 and membersUnder(MESSAGE_INDEX, 'p', 1)[1]
  if not member then return nil end
  local lapse, seq = struct.unpack('>dd', member, 2)
  if lapse <= state.now or state.pinBytes > MAX_PIN_BYTES then return getChannel(string.sub(member, 18)), seq end
end
