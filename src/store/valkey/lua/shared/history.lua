-- What agents were told. An entry's id is its agent and its turnId.

-- Also starts the two keys again where one was lost. Gives whether they hold anything.
local function openTurns()
  local found = call('EXISTS', TURNS, TURN_INDEX)
  if found == 1 then call('UNLINK', TURNS, TURN_INDEX) end
  return found == 2
end

local function quotePrefix(channelId) return 'q' .. channelId .. ID_END end
local function turnPrefix(agentId) return 't' .. agentId .. ID_END end

local function entryMembers(id, order, channelIds)
  local agentEnd = string.find(id, ID_END, 1, true)
  local members = { 'o' .. order .. id, 't' .. string.sub(id, 1, agentEnd) .. order .. string.sub(id, agentEnd + 1) }
  for i, channelId in ipairs(channelIds) do members[i + 2] = quotePrefix(channelId) .. id end
  return members
end

local function dropEntry(id)
  local order, cost, channelIds = cmsgpack.unpack(call('HGET', TURNS, 'e' .. id))
  call('ZREM', TURN_INDEX, unpack(entryMembers(id, order, channelIds)))
  call('HDEL', TURNS, 'e' .. id, 't' .. id, 'k' .. id)
  budget = budget - 1
  return call('HINCRBY', TURNS, '#bytes', -cost)
end

-- Gives the id of the oldest entry, and when it was given.
local function oldestEntry()
  local member = membersUnder(TURN_INDEX, 'o', 1)[1]
  if member then return string.sub(member, 18), (struct.unpack('>d', member, 10)) end
end
