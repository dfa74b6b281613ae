-- Numbers and stores a batch of messages.
--   ARGV    for each message: channel id, channel name, sender, target, messageId, JSON, cut digest, overhead
--           ("" for what is absent; see stored-message.ts)
--   result  {accepted, current seq}

local ARGS_PER_MESSAGE = 8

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

local function isDuplicate(channelId, messageId, json, cutDigest)
  local copy = messageId ~= '' and call('HGET', MESSAGES, copyField(channelId, messageId))
  if not copy or string.sub(copy, 9) ~= cutDigest then return false end
  local ending = string.sub(json, (string.find(json, ',"content":', 1, true))) .. ','
  return string.sub(call('HGET', MESSAGES, 'm' .. string.sub(copy, 1, 8)), -#ending) == ending
end

local function store(receivedAt, channelId, channelName, senderId, target, messageId, json, cutDigest, overhead)
  if isDuplicate(channelId, messageId, json, cutDigest) then return false end
  state.seq = state.seq + 1
  local piece = string.format('{"windowSeq":%d,"receivedAt":"%s",', state.seq, receivedAt) .. string.sub(json, 2) .. ','
  local cost = #piece - 1 + tonumber(overhead)
  local sender = target == '' and '' or senderId
  local header = struct.pack(HEADER, state.seq, state.now, #piece, cost, #target, target, #sender, sender, #messageId, messageId)
  local seqBytes = string.sub(header, 1, 8)
  call('ZADD', MESSAGE_INDEX, '0', headerPrefix(channelId) .. header, '0', 'o' .. string.sub(header, 1, 16) .. channelId)
  if messageId == '' then
    call('HSET', MESSAGES, 'm' .. seqBytes, piece)
  else
    call('HSET', MESSAGES, 'm' .. seqBytes, piece, copyField(channelId, messageId), seqBytes .. cutDigest)
  end

  local channel = changeChannel(channelId)
  if channel.count == 0 then state.filled = state.filled + 1 end
  if channelName ~= '' then channel.name = channelName end
  channel.count, channel.lastSeq, channel.lastActivity = channel.count + 1, state.seq, state.now
  state.bytes, state.clock = state.bytes + cost, state.now

  if channel.count > CAPACITY then dropOldest(channelId, 'capacity') end
  -- Only a capacity that was lowered leaves more to drop.
  while channel.count > CAPACITY and budget > 0 do
    budget = budget - 1
    dropOldest(channelId, 'capacity')
  end
  while heldBytes() > MAX_BYTES do dropOldest((oldestMessage()), 'bytes') end
  return true
end

return run(function()
  local closing = closingChannels()
  for at = FIRST_ARG, #ARGV, ARGS_PER_MESSAGE do
    if closing[ARGV[at]] and not cleanUp(ARGV[at]) then return 'again' end
    closing[ARGV[at]] = nil
  end

  local receivedAt, accepted, posted, channelIds = isoTime(state.now), 0, {}, {}
  for at = FIRST_ARG, #ARGV, ARGS_PER_MESSAGE do
    if store(receivedAt, unpack(ARGV, at, at + ARGS_PER_MESSAGE - 1)) then
      accepted = accepted + 1
      if not posted[ARGV[at]] then posted[ARGV[at]], channelIds[#channelIds + 1] = true, ARGV[at] end
    end
  end
  if accepted > 0 then announce('channels', channelIds) end
  return 'ok', { accepted, state.seq }
end)
