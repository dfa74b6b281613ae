-- Adds channels, and tags on them, to an agent.
--   ARGV    agent id; the limits on channels, tags, agents and grants; the number of tags; the tags; the channel ids
--   result  the agent, as describeAgent gives it

local agentId = ARGV[FIRST_ARG]
local maxChannels, maxTags = tonumber(ARGV[FIRST_ARG + 1]), tonumber(ARGV[FIRST_ARG + 2])
local maxAgents, maxGrants = tonumber(ARGV[FIRST_ARG + 3]), tonumber(ARGV[FIRST_ARG + 4])
local firstTag = FIRST_ARG + 6
local firstChannel = firstTag + tonumber(ARGV[FIRST_ARG + 5])

-- Appends to `list` those of ARGV[first..last] that it lacks, and gives the place of each.
local function placesIn(list, first, last)
  local placeOf, places = {}, {}
  for place, item in ipairs(list) do placeOf[item] = place end
  for at = first, last do
    if not placeOf[ARGV[at]] then
      list[#list + 1] = ARGV[at]
      placeOf[ARGV[at]] = #list
    end
    places[#places + 1] = placeOf[ARGV[at]]
  end
  return places
end

local function withTags(held, tagPlaces)
  for _, place in ipairs(tagPlaces) do
    if not string.find(held, string.char(place), 1, true) then held = held .. string.char(place) end
  end
  return held
end

return run(function()
  if not finishChores() then return 'again' end
  local agent = loadAgent(agentId)
  local channelsBefore = #agent.channelIds
  local channelPlaces = placesIn(agent.channelIds, firstChannel, #ARGV)
  local tagPlaces = placesIn(agent.tags, firstTag, firstChannel - 1)
  if #agent.channelIds > maxChannels then return 'limit', 'channels' end
  if #agent.tags > maxTags then return 'limit', 'tags' end
  if channelsBefore == 0 and countUnder(AGENT_INDEX, 'a') >= maxAgents then return 'limit', 'agents' end

  local merged = {}
  for _, place in ipairs(channelPlaces) do
    local held = agent.held[place] or ''
    merged[held] = merged[held] or withTags(held, tagPlaces)
    agent.held[place] = merged[held]
  end
  local added = grantsAdded(agent)
  if tonumber(call('HGET', AGENTS, '#grants')) + added > maxGrants then return 'limit', 'grants' end

  if added > 0 then
    saveAgent(agent)
    for place = channelsBefore + 1, #agent.channelIds do
      call('ZADD', AGENT_INDEX, 0, readerPrefix(agent.channelIds[place]) .. agentId)
      changeChannel(agent.channelIds[place])
    end
    announce('agent', { agentId })
  end
  return 'ok', describeAgent(agent)
end)
