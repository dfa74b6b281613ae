-- What every script begins with. docs/design.md describes the layout.
--   KEYS  meta, agents, agent index, messages, message index, turns, turn index

local META, AGENTS, AGENT_INDEX, MESSAGES, MESSAGE_INDEX, TURNS, TURN_INDEX = unpack(KEYS)

-- Neither byte occurs in UTF-8, so no id can imitate the end of an id or lie beyond a range's end.
local ID_END, RANGE_END = '\254', '\255'

local call = redis.call

-- How many more messages or agents this call may tidy up before it must let other clients in.
local budget = 1000

local function membersUnder(index, prefix, limit, after)
  local from = after and ('(' .. after) or ('[' .. prefix)
  return call('ZRANGEBYLEX', index, from, '(' .. prefix .. RANGE_END, 'LIMIT', 0, limit)
end

local function countUnder(index, prefix)
  return call('ZLEXCOUNT', index, '[' .. prefix, '(' .. prefix .. RANGE_END)
end

-- Here and not on the connection, where a refused SELECT would leave two deployments sharing database 0.
local function selectDatabase(database)
  if database ~= '0' then call('SELECT', database) end
end

local function isUnknown(format) return format and format ~= '1' and format ~= '2' end
