-- Saves a session, and perhaps marks a turn in the history as confirmed.
--   ARGV    those of shared/saving.lua; the turnId to confirm or ""
--   result  1 if saved, 0 for a conflict

return run(function()
  local place, added = replaceSession()
  if not place then return 0 end
  local confirmed = ARGV[FIRST_ARG + 7]
  local id = agentId .. ID_END .. confirmed
  if confirmed ~= '' and call('HEXISTS', TURNS, 'e' .. id) == 1 then call('HSET', TURNS, 'k' .. id, '1') end
  countBytes(added)
  return 1
end)
