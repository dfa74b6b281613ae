-- Lists channels in order, or all of one agent's in the order granted.
--   ARGV    the id to start after, how many, that agent's id or ""
--   result  {total, a list of {id, name or "", messages, last seq, last activity, last evicted, last expired, agents}}

local after, limit, agentId = unpack(ARGV, FIRST_ARG)

local function listedIds()
  if agentId ~= '' then return loadAgent(agentId).channelIds end
  local ids = membersUnder(MESSAGE_INDEX, 'c', limit, 'c' .. after)
  for i, member in ipairs(ids) do ids[i] = string.sub(member, 2) end
  return ids
end

return run(function()
  if not finishChores() then return 'again' end
  local rows = {}
  for i, id in ipairs(listedIds()) do
    local c = getChannel(id)
    local agents = countUnder(AGENT_INDEX, readerPrefix(id))
    rows[i] = { c.id, c.name, c.count, c.lastSeq, c.lastActivity, c.lastEvicted, c.lastExpired, agents }
  end
  return 'ok', { countUnder(MESSAGE_INDEX, 'c'), rows }
end)
