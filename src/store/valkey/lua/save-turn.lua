-- Saves a session, and records its turn in the history.
--   ARGV    those of shared/saving.lua; the limit on entries; turnId, JSON, cost, the view's seq, the quoted channels
--   result  1 if saved, 0 for a conflict

local maxEntries, turnId, text, textCost, asOf = unpack(ARGV, FIRST_ARG + 7, FIRST_ARG + 11)
local quoted = { unpack(ARGV, FIRST_ARG + 12) }

-- The channel had a message up to `asOf`. If it has none now, and no mark of its loss, it was deleted.
local function quotesDeletedChannel()
  local closing = closingChannels()
  for _, channelId in ipairs(quoted) do
    local channel = getChannel(channelId)
    if closing[channelId] then return true end
    if channel.lastEvicted < 0 and channel.lastExpired < 0 then
      local header = membersUnder(MESSAGE_INDEX, headerPrefix(channelId), 1)[1]
      if not header or struct.unpack('>d', header, #headerPrefix(channelId) + 1) > tonumber(asOf) then return true end
    end
  end
end

local function addEntry(place)
  raiseFormat()
  local id, order, scored = agentId .. ID_END .. turnId, struct.pack('>dd', place, state.now), {}
  for i, member in ipairs(entryMembers(id, order, quoted)) do scored[2 * i - 1], scored[2 * i] = 0, member end
  call('ZADD', TURN_INDEX, unpack(scored))
  call('HSET', TURNS, 'e' .. id, cmsgpack.pack(order, tonumber(textCost), quoted), 't' .. id, text)
  local prefix = turnPrefix(agentId)
  if countUnder(TURN_INDEX, prefix) > tonumber(maxEntries) then
    dropEntry(agentId .. ID_END .. string.sub(membersUnder(TURN_INDEX, prefix, 1)[1], #prefix + 17))
  end
end

return run(function()
  if quotesDeletedChannel() then return 'ok', 0 end
  local place, added = replaceSession()
  if not place then return 'ok', 0 end
  addEntry(place)
  countBytes(added + textCost)
  return 'ok', 1
end)
