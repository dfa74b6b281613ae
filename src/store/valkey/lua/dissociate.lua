-- Takes channels from an agent.
--   ARGV    agent id, "all" or "listed", the listed channel ids
--   result  none

return run(function()
  local agentId, listed = ARGV[FIRST_ARG], nil
  if ARGV[FIRST_ARG + 1] == 'listed' then
    listed = {}
    for at = FIRST_ARG + 2, #ARGV do listed[ARGV[at]] = true end
  end
  if revoke(loadAgent(agentId), listed) then announce('agent', { agentId }) end
  return 'ok'
end)
