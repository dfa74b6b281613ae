-- Replaces a session if it still has the revision that the replica read.
--   ARGV  from FIRST_ARG: agent id, session key, revision, JSON, cost; the limits on sessions and on bytes

local agentId, key, revision, json, cost, maxSessions, maxBytes = unpack(ARGV, FIRST_ARG, FIRST_ARG + 6)

-- Gives the new revision and the bytes that it adds, or nil for a conflict.
local function replaceSession()
  openTurns()
  local field = sessionPrefix(agentId) .. key
  local old = call('HGET', TURNS, field)
  local oldRevision, oldCost = 0, 0
  if old then oldRevision, oldCost = struct.unpack('>dd', old) end
  if oldRevision ~= tonumber(revision) then return nil end

  local place = call('HINCRBY', TURNS, '#place', 1)
  local overall, ofAgent = sessionMembers(field, struct.pack('>d', place))
  if old then call('ZREM', TURN_INDEX, sessionMembers(field, string.sub(old, 1, 8))) end
  call('ZADD', TURN_INDEX, 0, overall, 0, ofAgent)
  call('HSET', TURNS, field, struct.pack('>dd', place, cost) .. json)
  if not old and countUnder(TURN_INDEX, sessionPrefix(agentId)) > tonumber(maxSessions) then
    dropSession(sessionFields(agentId, 1)[1])
  end
  return place, cost - oldCost
end

local function countBytes(added)
  local bytes = call('HINCRBY', TURNS, '#bytes', added)
  while bytes > tonumber(maxBytes) and budget > 0 do
    local id = oldestEntry()
    budget = budget - 1
    bytes = id and dropEntry(id) or dropSession(string.sub(membersUnder(TURN_INDEX, 'l', 1)[1], 10))
  end
end
