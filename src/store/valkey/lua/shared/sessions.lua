-- Sessions, which the scripts never look inside. A record is its revision and cost, then its JSON.

local function sessionPrefix(agentId) return 's' .. agentId .. ID_END end

-- Gives {revision, JSON}, or {0} for none.
local function loadSession(field)
  local record = call('HGET', TURNS, field)
  return record and { (struct.unpack('>d', record)), string.sub(record, 17) } or { 0 }
end

-- Its places among all sessions and among its agent's, by when it was saved.
local function sessionMembers(field, revisionBytes)
  local agentEnd = string.find(field, ID_END, 1, true)
  return 'l' .. revisionBytes .. field, string.sub(field, 1, agentEnd) .. revisionBytes .. string.sub(field, agentEnd + 1)
end

-- Gives the bytes that sessions and history still take.
local function dropSession(field)
  local record = call('HGET', TURNS, field)
  if not record then return nil end
  call('ZREM', TURN_INDEX, sessionMembers(field, string.sub(record, 1, 8)))
  call('HDEL', TURNS, field)
  return call('HINCRBY', TURNS, '#bytes', -struct.unpack('>d', record, 9))
end

-- The fields of an agent's sessions, from the one saved longest ago.
local function sessionFields(agentId, limit)
  local prefix = sessionPrefix(agentId)
  local fields = membersUnder(TURN_INDEX, prefix, limit)
  for i, member in ipairs(fields) do fields[i] = prefix .. string.sub(member, #prefix + 9) end
  return fields
end
