-- Opens a tenant's state, and starts a new epoch if its history may have gone back.
--
-- Every script that opens it takes:
--   ARGV  the epoch, its start and the change that the replica saw last; clock or ""; salt; database;
--         channel capacity; max bytes; TTL in ms; cost of a channel; pub/sub channel; the history's time in ms;
--         the most bytes of pins; then its own, from FIRST_ARG

local LATEST_FORMAT = 2
local SEEN_EPOCH, SEEN_START, SEEN_CHANGE = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local CLOCK, SALT, DATABASE = tonumber(ARGV[4]), ARGV[5], ARGV[6]
local CAPACITY, MAX_BYTES, TTL = tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9])
local CHANNEL_COST, NEWS_CHANNEL = tonumber(ARGV[10]), ARGV[11]
local HISTORY_MS, MAX_PIN_BYTES = tonumber(ARGV[12]), tonumber(ARGV[13])
local FIRST_ARG = 14

local state = {}

-- The set of ids that follow "listed" at ARGV[at], or nil for "all".
local function listedFrom(at)
  if ARGV[at] == 'all' then return nil end
  local listed = {}
  for i = at + 1, #ARGV do listed[ARGV[i]] = true end
  return listed
end

-- Shuts out the releases that know only format 1, which would mishandle pins and leave history behind.
local function raiseFormat()
  if state.format == LATEST_FORMAT then return end
  state.format = LATEST_FORMAT
  call('HSET', META, 'format', LATEST_FORMAT)
  call('HSET', MESSAGES, '#format', LATEST_FORMAT)
end

local function announce(kind, ids)
  state.change = call('HINCRBY', META, 'change', 1)
  -- A refused PUBLISH must not fail a write that is already made. Replicas also poll the change number.
  redis.pcall('PUBLISH', NEWS_CHANNEL, cjson.encode({ state.epoch, state.change, kind, ids }))
end

local function replicationId()
  local info = call('INFO', 'replication')
  local _, last = string.find(info, 'master_replid:', 1, true)
  return string.sub(info, last + 1, last + 40)
end

-- A hash and its index are useless apart, so where one is gone both start again. Neither is ever empty.
local function restartPair(hash, index, ...)
  call('UNLINK', hash, index)
  call('HSET', hash, ...)
  call('ZADD', index, 0, '')
end

local function repairLostKeys()
  local hasAgents = call('EXISTS', AGENTS, AGENT_INDEX) == 2
  local hasMessages = call('EXISTS', MESSAGES, MESSAGE_INDEX) == 2
  if not hasAgents then restartPair(AGENTS, AGENT_INDEX, '#grants', 0) end
  if not hasMessages then restartPair(MESSAGES, MESSAGE_INDEX, '#seq', 0, '#bytes', 0, '#filled', 0, '#clock', 0) end
  if hasAgents ~= hasMessages then call('HSET', MESSAGES, '#mend', hasAgents and 'r' or 'c') end
end

-- Gives the stored format where this code cannot read it.
local function openState()
  selectDatabase(DATABASE)
  local format, epoch, start, replid, change = unpack(call('HMGET', META, 'format', 'epoch', 'start', 'replid', 'change'))
  if isUnknown(format) then return format end
  state.format = tonumber(format)
  local time, currentReplid = call('TIME'), replicationId()
  local storeNow = time[1] * 1000 + math.floor(time[2] / 1000)
  state.epoch, state.start, state.change = epoch, tonumber(start) or 0, tonumber(change) or 0

  -- A restart or failover changes the replication id. A restore into a running server does not, but it brings back
  -- a lower change number or an earlier epoch.
  local isOlderThanSeen = state.start < SEEN_START or (epoch == SEEN_EPOCH and state.change < SEEN_CHANGE)
  if replid ~= currentReplid or isOlderThanSeen or call('EXISTS', AGENTS, AGENT_INDEX, MESSAGES, MESSAGE_INDEX) < 4 then
    repairLostKeys()
    -- Where the format was lost, what is stored tells it.
    state.format = state.format or tonumber(call('HGET', MESSAGES, '#format')) or 1
    state.epoch = string.sub(redis.sha1hex(SALT .. time[1] .. '.' .. time[2] .. (epoch or '')), 1, 16)
    state.start = math.max(storeNow, state.start + 1, SEEN_START + 1)
    call('HSET', META, 'format', state.format, 'epoch', state.epoch, 'start', state.start, 'replid', currentReplid)
    announce('unknown')
  end

  local seq, bytes, filled, clock, mend, pinBytes, unpins =
    unpack(call('HMGET', MESSAGES, '#seq', '#bytes', '#filled', '#clock', '#mend', '#pinBytes', '#unpins'))
  state.seq, state.bytes, state.filled, state.clock = tonumber(seq), tonumber(bytes), tonumber(filled), tonumber(clock)
  state.mend, state.pinBytes, state.unpins = mend, tonumber(pinBytes) or 0, tonumber(unpins) or 0
  -- A clock that is set back, or a new primary's, must not put a message before an older one.
  state.now = math.max(CLOCK or storeNow, state.clock)
  state.storeNow = storeNow
end
