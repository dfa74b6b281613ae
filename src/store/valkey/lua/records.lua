-- Opens a tenant's records and runs one operation on them. docs/valkey.md describes the keys, and tenant-script.ts the call.
local META, RECORDS, CHANGES, LINE = unpack(KEYS)
local DATABASE, IS_FULL, REPLICA, NEWS_CHANNEL, SEEN_EPOCH, SEEN_START, SEEN_VERSION, OPERATION = unpack(ARGV, 1, 8)
local GAP_MS, BEAT_MS, TURN_MS = 4000, 500, 1000
local STREAM_BYTES, PAGE_BYTES, OVERHEAD_BYTES = 2 * 2 ^ 20, 2 ^ 20, 100
local call = redis.call

-- Here and not on the connection, where a refused SELECT would leave two deployments sharing database 0.
if DATABASE ~= '0' then call('SELECT', DATABASE) end
local format, converting, epoch, start, version, replid, beat, gapAt, streamBytes =
  unpack(call('HMGET', META, 'format', 'converting', 'epoch', 'start', 'version', 'replid', 'beat', 'gapAt', 'streamBytes'))
if format and format ~= '3' then return { format } end
if converting or (not format and call('EXISTS', unpack(KEYS, 5)) > 0) then return { '2' } end
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- A version is a time in microseconds, so that a history that went back never gives out the same one again.
local function advance()
  version = string.format('%.0f', math.max(time[1] * 1e6 + time[2], (version or 0) + 1))
  call('HSET', META, 'version', version)
  call('HSET', RECORDS, '#version', version)
  -- A refused PUBLISH must not fail a write that is already made. Replicas also poll.
  redis.pcall('PUBLISH', NEWS_CHANNEL, REPLICA)
end

local function wentBack()
  if not version or call('HGET', RECORDS, '#version') ~= version then return true end
  if tonumber(start) < tonumber(SEEN_START) or call('XRANGE', CHANGES, version, '+', 'COUNT', 1)[1] then return true end
  if epoch ~= SEEN_EPOCH or version == SEEN_VERSION then return false end
  local entry = call('XREVRANGE', CHANGES, SEEN_VERSION, '-', 'COUNT', 1)[1]
  return tonumber(version) < tonumber(SEEN_VERSION) or (entry and entry[1] ~= SEEN_VERSION .. '-0')
end

local currentReplid = string.match(call('INFO', 'replication'), 'master_replid:(%x+)')
if replid ~= currentReplid or wentBack() then
  epoch = string.sub(redis.sha1hex(REPLICA .. time[1] .. '.' .. time[2] .. (epoch or '')), 1, 16)
  start = math.max(now, (start or 0) + 1, SEEN_START + 1)
  call('HSET', META, 'format', 3, 'epoch', epoch, 'start', start, 'replid', currentReplid)
  call('UNLINK', CHANGES, LINE)
  advance()
end

-- Every call shows that a replica can accept posts, unless the server is full.
if IS_FULL == '0' and math.abs(now - (beat or 0)) >= BEAT_MS then
  if beat and now - beat > GAP_MS then gapAt = now end
  call('HSET', META, 'beat', now, 'gapAt', gapAt or 0)
end

-- Only the first in the line may write. If it falls silent the line expires, and the others form it again.
local function joinLine()
  local isFirst = (call('LPOS', LINE, REPLICA) or call('RPUSH', LINE, REPLICA) - 1) == 0
  if isFirst then call('PEXPIRE', LINE, TURN_MS) end
  return isFirst
end

local function leaveLine()
  if call('LREM', LINE, 0, REPLICA) > 0 then call('PEXPIRE', LINE, TURN_MS) end
end

local function writeInChunks(command, first, last)
  for at = first, last, 1000 do call(command, RECORDS, unpack(ARGV, at, math.min(at + 999, last))) end
end

-- An entry lies under the version that it leads from. It holds only names, so what is erased has no copy here.
local function write(names, deleteCount)
  local from = version
  writeInChunks('HDEL', 14, 13 + deleteCount)
  writeInChunks('HSET', 14 + deleteCount, #ARGV)
  advance()
  local bytes = (call('XLEN', CHANGES) > 0 and streamBytes or 0) + #names + OVERHEAD_BYTES
  call('XADD', CHANGES, from .. '-0', version, names)
  while bytes > STREAM_BYTES and call('XLEN', CHANGES) > 0 do
    local oldest = call('XRANGE', CHANGES, '-', '+', 'COUNT', 1)[1]
    call('XDEL', CHANGES, oldest[1])
    bytes = bytes - #oldest[2][2] - OVERHEAD_BYTES
  end
  call('HSET', META, 'streamBytes', bytes)
end

local page, room = {}, PAGE_BYTES
local function add(name, json)
  page[#page + 1] = { name, json }
  room = room - #(json or '') - OVERHEAD_BYTES
end

-- Adds the records that changed after a version, as they are now. Gives the version that it reached, or nil if it lost the trail.
local function addChanges(reached)
  local isAdded = {}
  while reached ~= version and room > 0 do
    local entry = call('XRANGE', CHANGES, reached, reached)[1]
    if not entry then return nil end
    for _, name in ipairs(cjson.decode(entry[2][2])) do
      if not isAdded[name] then add(name, call('HGET', RECORDS, name)) end
      isAdded[name] = true
    end
    reached = entry[2][1]
  end
  return reached
end

local function addScanned(cursor)
  repeat
    local found = call('HSCAN', RECORDS, cursor, 'COUNT', 20)
    for at = 1, #found[2], 2 do add(found[2][at], found[2][at + 1]) end
    cursor = found[1]
  until cursor == '0' or room <= 0
  return cursor
end

local function run(baseEpoch, baseVersion, cursor, names, deleteCount)
  if OPERATION == 'get' then return 'got', call('HGET', RECORDS, ARGV[9]) end
  if baseEpoch ~= epoch then return 'reload' end
  if OPERATION == 'commit' and baseVersion == version and (call('LINDEX', LINE, 0) or REPLICA) == REPLICA then
    write(names, deleteCount)
    leaveLine()
    return 'committed'
  end
  local reached = addChanges(baseVersion)
  if not reached or OPERATION == 'read' then leaveLine() end
  if not reached then return 'reload' end
  if cursor ~= '' then cursor = addScanned(cursor) end
  return 'page', page, reached, OPERATION ~= 'read' and joinLine(), cursor
end

local result = { run(unpack(ARGV, 9, 13)) }
return { '3', epoch, tonumber(start), tonumber(version), tonumber(gapAt) or 0, result }
