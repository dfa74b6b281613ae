-- Replaces a session if it still has the given revision, and records or confirms a turn in the history.
--   ARGV    agent id, session key, revision, JSON, cost; the limits on sessions, history entries and bytes;
--           the turnId to confirm or ""; then, for a new entry: turnId, JSON, cost, the view's seq, the quoted channels
--   result  1 if saved, 0 for a conflict

local agentId, key, revision, json, cost, maxSessions, maxEntries, maxBytes, confirmed, turnId, text, textCost, asOf =
  unpack(ARGV, FIRST_ARG, FIRST_ARG + 12)
local quoted = { unpack(ARGV, FIRST_ARG + 13) }
local field = sessionPrefix(agentId) .. key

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
  openTurns()
  local old = call('HGET', TURNS, field)
  local oldRevision, oldCost = 0, 0
  if old then oldRevision, oldCost = struct.unpack('>dd', old) end
  if oldRevision ~= tonumber(revision) or (turnId and quotesDeletedChannel()) then return 'ok', 0 end

  local place = call('HINCRBY', TURNS, '#place', 1)
  local overall, ofAgent = sessionMembers(field, struct.pack('>d', place))
  if old then call('ZREM', TURN_INDEX, sessionMembers(field, string.sub(old, 1, 8))) end
  call('ZADD', TURN_INDEX, 0, overall, 0, ofAgent)
  call('HSET', TURNS, field, struct.pack('>dd', place, cost) .. json)
  if not old and countUnder(TURN_INDEX, sessionPrefix(agentId)) > tonumber(maxSessions) then
    dropSession(sessionFields(agentId, 1)[1])
  end
  if turnId then addEntry(place) end
  local confirmedId = agentId .. ID_END .. confirmed
  if confirmed ~= '' and call('HEXISTS', TURNS, 'e' .. confirmedId) == 1 then call('HSET', TURNS, 'k' .. confirmedId, 1) end

  local bytes = call('HINCRBY', TURNS, '#bytes', cost - oldCost + (textCost or 0))
  while bytes > tonumber(maxBytes) and budget > 0 do
    local id = oldestEntry()
    budget = budget - 1
    bytes = id and dropEntry(id) or dropSession(string.sub(membersUnder(TURN_INDEX, 'l', 1)[1], 10))
  end
  return 'ok', 1
end)
