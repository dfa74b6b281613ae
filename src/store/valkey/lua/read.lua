-- Reads an agent's window.
--   ARGV    agent id, since, the cursor's epoch or "", limit, room in bytes, "1" to also get the channel ids
--   result  0 for an unassociated agent, else
--           {pages of pieces, newest first; channel ids; 1 if the cursor was reset; last evicted; last expired;
--            last seq; current seq; last activity}

local agentId, since, epoch, limit, room, withChannels = unpack(ARGV, FIRST_ARG, FIRST_ARG + 5)
since, limit, room = tonumber(since), tonumber(limit), tonumber(room)

-- Lua can pass only so many arguments to one call.
local PAGE = 1000
local instanceTarget = 'instance:' .. agentId
local tagPlaces = {}

local function isVisible(target, senderId, held)
  if target == '' or senderId == agentId or target == agentId or target == instanceTarget then return true end
  local place, wildcard = tagPlaces[target], tagPlaces['*']
  return (place and string.find(held, place, 1, true)) or (wildcard and string.find(held, wildcard, 1, true))
end

-- Pages start small, since most channels give few messages to a full reply, and double.
local function fetchPage(head)
  local below = head.page[#head.page] or (head.prefix .. RANGE_END)
  local from = head.prefix .. struct.pack('>d', since + 1)
  head.page = call('ZREVRANGEBYLEX', MESSAGE_INDEX, '(' .. below, '[' .. from, 'LIMIT', 0, head.pageSize)
  head.at, head.isLastPage, head.pageSize = 0, #head.page < head.pageSize, math.min(2 * head.pageSize, PAGE)
end

-- Moves a channel's head to its next older message that is after the cursor and visible.
local function advance(head)
  local decode, headerAt = struct.unpack, #head.prefix + 1
  while true do
    local page = head.page
    for at = head.at + 1, #page do
      local seq, size, target, senderId = decode(HEADER_FOR_READERS, page[at], headerAt)
      if isVisible(target, senderId, head.held) then
        head.at, head.seq, head.size = at, seq, size
        return true
      end
    end
    if head.isLastPage then return false end
    fetchPage(head)
  end
end

-- Restores a heap that has the highest seq on top.
local function siftDown(heap, at)
  local sinking, count = heap[at], #heap
  while 2 * at <= count do
    local child = 2 * at
    if child < count and heap[child + 1].seq > heap[child].seq then child = child + 1 end
    if heap[child].seq < sinking.seq then break end
    heap[at], at = heap[child], child
  end
  heap[at] = sinking
end

-- Gives the fields of the messages that fit, newest first, and the highest seq that did not.
local function mergeNewest(candidates)
  local heap, fields, count = {}, {}, 0
  for _, head in ipairs(candidates) do
    head.pageSize = math.min(PAGE, math.floor(limit / #candidates) + 4)
    if advance(head) then heap[#heap + 1] = head end
  end
  for at = math.floor(#heap / 2), 1, -1 do siftDown(heap, at) end

  while heap[1] do
    local head = heap[1]
    room = room - head.size
    if count == limit or room < 0 then return fields, head.seq end
    count = count + 1
    fields[count] = struct.pack('>c1d', 'm', head.seq)
    if not advance(head) then
      local last = table.remove(heap)
      if last ~= head then heap[1] = last end
    end
    siftDown(heap, 1)
  end
  return fields, -1
end

-- Not joined here: Lua hashes every string that it makes, and the replicas have more time than the shard.
local function fetchPieces(fields)
  local pages = {}
  for first = 1, #fields, PAGE do
    pages[#pages + 1] = call('HMGET', MESSAGES, unpack(fields, first, math.min(first + PAGE - 1, #fields)))
  end
  return pages
end

return run(function()
  local agent, closing = loadAgent(agentId), closingChannels()
  local isReset = (epoch ~= '' and epoch ~= state.epoch) or since > state.seq
  if isReset then since = 0 end

  local channelIds, candidates = {}, {}
  local lastEvicted, lastExpired, lastSeq, lastActivity = -1, -1, since, 0
  for i, channelId in ipairs(agent.channelIds) do
    if not closing[channelId] then
      local channel = getChannel(channelId)
      channelIds[#channelIds + 1] = channelId
      lastEvicted, lastExpired = math.max(lastEvicted, channel.lastEvicted), math.max(lastExpired, channel.lastExpired)
      lastSeq, lastActivity = math.max(lastSeq, channel.lastSeq), math.max(lastActivity, channel.lastActivity)
      if channel.count > 0 and channel.lastSeq > since then
        candidates[#candidates + 1] = { prefix = headerPrefix(channelId), held = agent.held[i], page = {}, at = 0 }
      end
    end
  end
  if #channelIds == 0 then return 'ok' end

  for place, tag in ipairs(agent.tags) do tagPlaces[tag] = string.char(place) end
  local fields, lastCut = mergeNewest(candidates)
  return 'ok', {
    fetchPieces(fields), withChannels == '1' and channelIds or {}, isReset and 1 or 0,
    math.max(lastEvicted, lastCut), lastExpired, lastSeq, state.seq, lastActivity,
  }
end)
