-- Reads one session, or all of an agent's.
--   ARGV    agent id, session key or nothing
--   result  a list of sessions as loadSession gives them, from the one saved longest ago

return run(function()
  local agentId, key = unpack(ARGV, FIRST_ARG)
  local sessions = key and { sessionPrefix(agentId) .. key } or sessionFields(agentId, -1)
  for i, field in ipairs(sessions) do sessions[i] = loadSession(field) end
  return sessions
end)
