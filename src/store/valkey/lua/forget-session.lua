-- Drops a session.
--   ARGV    agent id, session key
--   result  none

return run(function()
  if openTurns() then dropSession(sessionPrefix(ARGV[FIRST_ARG]) .. ARGV[FIRST_ARG + 1]) end
end)
