-- Changes and describes agents' grants.

local function grantsAdded(agent)
  return #agent.channelIds + #table.concat(agent.held) - agent.storedGrants
end

local function saveAgent(agent)
  call('HINCRBY', AGENTS, '#grants', grantsAdded(agent))
  if #agent.channelIds == 0 then
    call('HDEL', AGENTS, 'a' .. agent.id)
    call('ZREM', AGENT_INDEX, 'a' .. agent.id)
  else
    call('HSET', AGENTS, 'a' .. agent.id, cmsgpack.pack(agent.channelIds, agent.tags, agent.held))
    if agent.storedGrants == 0 then call('ZADD', AGENT_INDEX, 0, 'a' .. agent.id) end
  end
end

local function describeAgent(agent)
  return { agent.id, agent.channelIds, agent.tags, agent.held }
end

local function dropUnusedTags(agent)
  local tags, newPlace, renumbered = {}, {}, {}
  local function renumber(place)
    if not newPlace[place] then
      tags[#tags + 1] = agent.tags[string.byte(place)]
      newPlace[place] = string.char(#tags)
    end
    return newPlace[place]
  end
  for i, held in ipairs(agent.held) do
    renumbered[held] = renumbered[held] or string.gsub(held, '.', renumber)
    agent.held[i] = renumbered[held]
  end
  agent.tags = tags
end

-- Takes the channels in the set `revoked`, or all where it is nil. Gives whether the agent had any of them.
local function revoke(agent, revoked)
  local channelIds, held = {}, {}
  for i, channelId in ipairs(agent.channelIds) do
    if revoked and not revoked[channelId] then
      channelIds[#channelIds + 1] = channelId
      held[#channelIds] = agent.held[i]
    else
      call('ZREM', AGENT_INDEX, readerPrefix(channelId) .. agent.id)
      changeChannel(channelId)
    end
  end
  if #channelIds == #agent.channelIds then return false end
  agent.channelIds, agent.held = channelIds, held
  dropUnusedTags(agent)
  saveAgent(agent)
  return true
end
