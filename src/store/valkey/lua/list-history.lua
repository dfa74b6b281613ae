-- Lists what an agent was told, newest first.
--   ARGV    agent id, session key or "", the time and the place to stay below, limit, room in bytes
--   result  {a list of {JSON, time, 1 if confirmed}, the place to go on from or 0}

local agentId, key = ARGV[FIRST_ARG], ARGV[FIRST_ARG + 1]
local beforeTime, beforePlace = tonumber(ARGV[FIRST_ARG + 2]), tonumber(ARGV[FIRST_ARG + 3])
local limit, room = tonumber(ARGV[FIRST_ARG + 4]), tonumber(ARGV[FIRST_ARG + 5])

return run(function()
  if not finishChores() or not expireHistory() then return 'again' end
  local prefix, rows, last = turnPrefix(agentId), {}, 0
  local below = '(' .. prefix .. struct.pack('>d', beforePlace)
  for _, member in ipairs(call('ZREVRANGEBYLEX', TURN_INDEX, below, '[' .. prefix)) do
    local place, at, turnIdAt = struct.unpack('>dd', member, #prefix + 1)
    local turnId = string.sub(member, turnIdAt)
    if at < beforeTime and string.sub(turnId, 1, #key) == key then
      if #rows == limit or room <= 0 then return 'ok', { rows, last } end
      local id = agentId .. ID_END .. turnId
      local json, confirmed = unpack(call('HMGET', TURNS, 't' .. id, 'k' .. id))
      rows[#rows + 1], room, last = { json, at, confirmed and 1 or 0 }, room - #json, place
    end
  end
  return 'ok', { rows, 0 }
end)
