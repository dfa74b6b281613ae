-- Reads the newest messages of some channels, whoever may see them.
--   ARGV    "1" for only those with a target, the bounds of mergeNewest, the channel ids
--   result  pages of messages, newest first

local onlyTargeted = ARGV[FIRST_ARG] == '1'

return run(function()
  local sources = sourcesOf({ channelIds = { unpack(ARGV, FIRST_ARG + 5) }, held = {} })
  local status, fields = mergeNewest(sources, 0, function(target) return not onlyTargeted or target ~= '' end, FIRST_ARG + 1)
  if status ~= 'ok' then return status end
  return 'ok', fetchMessages(fields)
end)
