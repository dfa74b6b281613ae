-- Work that has no bound is done in steps, within the call's budget. Each function gives whether it has finished.

local function entryQuoting(channelId)
  local member = state.format > 1 and openTurns() and membersUnder(TURN_INDEX, quotePrefix(channelId), 1)[1]
  return member and string.sub(member, #quotePrefix(channelId) + 1)
end

local function expireHistory()
  if state.format == 1 or not openTurns() then return true end
  while budget > 0 do
    local id, at = oldestEntry()
    if not id or at > state.now - HISTORY_MS then return true end
    dropEntry(id)
  end
  return false
end

local function cleanUp(channelId)
  local prefix = readerPrefix(channelId)
  while budget > 0 do
    local reader, entry = membersUnder(AGENT_INDEX, prefix, 1)[1], entryQuoting(channelId)
    if entry then
      dropEntry(entry)
    elseif reader then
      local agent = loadAgent(string.sub(reader, #prefix + 1))
      call('ZREM', AGENT_INDEX, reader)
      revoke(agent, { [channelId] = true })
      budget = budget - 2 - #agent.record / 200 - agent.storedGrants / 20
    elseif getChannel(channelId).count > 0 then
      for seq in pairs(pinsOf(getChannel(channelId))) do unpin(getChannel(channelId), seq) end
      dropOldest(channelId)
      budget = budget - 1
    else
      clearChannel(changeChannel(channelId))
      call('ZREM', AGENT_INDEX, 'x' .. channelId)
      return true
    end
  end
  return false
end

-- After one pair of keys was lost, walks the other: saving a channel makes or removes its record as needed.
local function mend()
  if not state.mend then return true end
  local kind = string.sub(state.mend, 1, 1)
  local members = membersUnder(kind == 'r' and AGENT_INDEX or MESSAGE_INDEX, kind, 500, state.mend)
  for _, member in ipairs(members) do
    changeChannel(string.sub(member, 2, (string.find(member, ID_END, 1, true) or 0) - 1))
  end
  if #members == 500 then
    call('HSET', MESSAGES, '#mend', members[500])
    return false
  end
  call('HDEL', MESSAGES, '#mend')
  return true
end

local function finishChores()
  for channelId in pairs(closingChannels()) do
    if not cleanUp(channelId) then return false end
  end
  if not mend() then return false end
  saveRing()
  return true
end
