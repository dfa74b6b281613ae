-- Reads all that an agent may see, or only what came since a view that the replica still has.
--   ARGV    agent id, session key, that view's stamp and seq, the bounds of mergeNewest,
--           "all" or "listed", the listed channel ids
--   result  {stamp; pages of messages; the highest seq that was cut; current seq; the time; the agent's tags;
--            a list of {id, name or "", places of its tags, last seq, last evicted, last expired, oldest unpinned seq};
--            the session, as loadSession gives it}

local agentId, sessionKey, knownStamp, knownSeq = unpack(ARGV, FIRST_ARG, FIRST_ARG + 3)

local function addCutPins(fields, source, lastCut, isVisible)
  for seq in pairs(pinsOf(source.channel)) do
    local _, _, target, senderId = struct.unpack(HEADER_FOR_READERS, findHeader(source.channel.id, seq))
    if seq <= lastCut and isVisible(target, senderId, source.held) then fields[#fields + 1] = messageField(seq) end
  end
end

return run(function()
  local agent = loadAgent(agentId)
  local sources = sourcesOf(agent, listedFrom(FIRST_ARG + 8))
  local isVisible = visibilityFor(agent)
  -- While this stays the same, messages only leave from the old end of a channel, and none changes or becomes hidden.
  local stamp = redis.sha1hex(state.epoch .. state.unpins .. agent.record)
  local since = stamp == knownStamp and tonumber(knownSeq) or 0
  local status, fields, lastCut = mergeNewest(sources, since, isVisible, FIRST_ARG + 4)
  if status ~= 'ok' then return status end

  local rows = {}
  for i, source in ipairs(sources) do
    local c = source.channel
    local oldest = oldestUnpinned(c)
    oldest = oldest and struct.unpack('>d', oldest) or state.seq + 1
    rows[i] = { c.id, c.name, source.held, c.lastSeq, c.lastEvicted, c.lastExpired, oldest }
    if lastCut > 0 then addCutPins(fields, source, lastCut, isVisible) end
  end
  local session = loadSession(sessionPrefix(agentId) .. sessionKey)
  return 'ok', { stamp, fetchMessages(fields), lastCut, state.seq, state.now, agent.tags, rows, session }
end)
