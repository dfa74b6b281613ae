-- Deletes a channel. The mark makes it unreadable at once; a large one is then cleaned up in steps by later calls.
--   ARGV    channel id
--   result  1 if the clean-up is done

return run(function()
  local channelId = ARGV[FIRST_ARG]
  call('ZADD', AGENT_INDEX, 0, 'x' .. channelId)
  announce('channels', { channelId })
  return 'ok', cleanUp(channelId) and 1 or 0
end)
