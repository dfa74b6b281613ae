-- Lists the ids of agents in order.
--   ARGV    the id to start after, how many
--   result  {total, ids}

return run(function()
  if not finishChores() then return 'again' end
  local ids = membersUnder(AGENT_INDEX, 'a', ARGV[FIRST_ARG + 1], 'a' .. ARGV[FIRST_ARG])
  for i, member in ipairs(ids) do ids[i] = string.sub(member, 2) end
  return 'ok', { countUnder(AGENT_INDEX, 'a'), ids }
end)
