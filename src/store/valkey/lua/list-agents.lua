-- Lists the ids of agents in order.
--   ARGV    the id to start after, how many, a channel to list the readers of or ""
--   result  {total, ids}

local after, limit, channelId = unpack(ARGV, FIRST_ARG)

return run(function()
  if not finishChores() then return 'again' end
  local prefix = channelId == '' and 'a' or readerPrefix(channelId)
  local ids = membersUnder(AGENT_INDEX, prefix, limit, prefix .. after)
  for i, member in ipairs(ids) do ids[i] = string.sub(member, #prefix + 1) end
  return 'ok', { countUnder(AGENT_INDEX, prefix), ids }
end)
