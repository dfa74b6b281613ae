-- Reads an agent's window.
--   ARGV    agent id, since, the cursor's epoch or "", "1" to also get the channel ids, the bounds of mergeNewest
--   result  0 for an unassociated agent, else
--           {pages of messages, newest first; channel ids; 1 if the cursor was reset; last evicted; last expired;
--            last seq; current seq; last activity}

local agentId, since, epoch, withChannels = unpack(ARGV, FIRST_ARG, FIRST_ARG + 3)

return run(function()
  local agent = loadAgent(agentId)
  local sources = sourcesOf(agent)
  if #sources == 0 then return 'ok' end
  local isReset = (epoch ~= '' and epoch ~= state.epoch) or tonumber(since) > state.seq
  since = isReset and 0 or tonumber(since)
  local status, fields, lastEvicted = mergeNewest(sources, since, visibilityFor(agent), FIRST_ARG + 4)
  if status ~= 'ok' then return status end

  local channelIds, lastExpired, lastSeq, lastActivity = {}, -1, since, 0
  for i, source in ipairs(sources) do
    local channel = source.channel
    if withChannels == '1' then channelIds[i] = channel.id end
    lastEvicted, lastExpired = math.max(lastEvicted, channel.lastEvicted), math.max(lastExpired, channel.lastExpired)
    lastSeq, lastActivity = math.max(lastSeq, channel.lastSeq), math.max(lastActivity, channel.lastActivity)
  end
  return 'ok', {
    fetchMessages(fields), channelIds, isReset and 1 or 0, lastEvicted, lastExpired, lastSeq, state.seq, lastActivity,
  }
end)
