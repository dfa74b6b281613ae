-- Lists channels in order.
--   ARGV    the id to start after, how many
--   result  {total, a list of {id, name or "", messages, last seq, last activity, last evicted, last expired, agents}}

return run(function()
  if not finishChores() then return 'again' end
  local rows = {}
  for i, member in ipairs(membersUnder(MESSAGE_INDEX, 'c', ARGV[FIRST_ARG + 1], 'c' .. ARGV[FIRST_ARG])) do
    local c = getChannel(string.sub(member, 2))
    local agents = countUnder(AGENT_INDEX, readerPrefix(c.id))
    rows[i] = { c.id, c.name, c.count, c.lastSeq, c.lastActivity, c.lastEvicted, c.lastExpired, agents }
  end
  return 'ok', { countUnder(MESSAGE_INDEX, 'c'), rows }
end)
