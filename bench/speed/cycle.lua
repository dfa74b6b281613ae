-- For wrk, with one connection a thread. Each sends the raw requests of its own file, round and round.
-- Arguments: the files' prefix, how many requests to skip, and the run's number. traffic.ts explains the placeholders.

local threads = {}

function setup(thread)
  thread:set("connection", #threads)
  threads[#threads + 1] = thread
end

local requests, at, id, turn = {}, 0, 0, "none"
confirmed = 0

function init(args)
  local file = assert(io.open(args[1] .. connection, "rb"))
  for length in file:lines() do requests[#requests + 1] = file:read(tonumber(length)) end
  at = tonumber(args[2])
  id = 1e12 + (tonumber(args[3]) * 100 + connection) * 1e6
end

local function fresh_id()
  id = id + 1
  return string.format("%.0f", id)
end

function request()
  local raw = requests[at % #requests + 1]
  if raw:find("1999999999999", 1, true) then return (raw:gsub("1999999999999", fresh_id)) end
  return (raw:gsub("LAST_TURN", turn))
end

function response(status, _, body)
  at = at + 1
  if status == 204 then confirmed = confirmed + 1 end
  turn = body:match('^{"turnId":"([^"]+)"') or turn
end

function done(summary)
  local errors, turns = summary.errors, 0
  for _, thread in ipairs(threads) do turns = turns + thread:get("confirmed") end
  io.write(string.format('{"requests":%d,"turns":%d,"seconds":%f,"errors":%d}\n',
    summary.requests, turns, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
