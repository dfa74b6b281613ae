-- Takes channels from an agent.
--   ARGV    agent id, "all" or "listed", the listed channel ids
--   result  none

return run(function()
  local agentId = ARGV[FIRST_ARG]
  if revoke(loadAgent(agentId), listedFrom(FIRST_ARG + 1)) then announce('agent', { agentId }) end
  return 'ok'
end)
