-- Agents and their grants. An agent is three lists: its channels, its distinct tags, and for each channel a string
-- with one byte for each tag held there, that tag's place in the second list. So 100 tags on 1,000 channels stay small.

local function loadAgent(id)
  local record = call('HGET', AGENTS, 'a' .. id)
  local agent = { id = id, channelIds = {}, tags = {}, held = {}, record = record or '' }
  if record then agent.channelIds, agent.tags, agent.held = cmsgpack.unpack(record) end
  agent.storedGrants = #agent.channelIds + #table.concat(agent.held)
  return agent
end
