-- Reads an agent's window.
--   ARGV    agent id, since, the cursor's epoch or "", limit, room in bytes, "1" to also get the channel ids
--   result  0 for an unassociated agent, else
--           {pieces, channel ids, 1 if the cursor was reset, last evicted, last expired, last seq, current seq,
--            last activity}

local agentId, since, epoch, limit, room, withChannels = unpack(ARGV, FIRST_ARG, FIRST_ARG + 5)
since, limit, room = tonumber(since), tonumber(limit), tonumber(room)

local PIECE_BYTES = 65536

local function isVisible(head, tagPlaces)
  local target = head.target
  if target == '' or head.senderId == agentId or target == agentId or target == 'instance:' .. agentId then return true end
  local place, wildcard = tagPlaces[target], tagPlaces['*']
  return (place and string.find(head.held, place, 1, true)) or (wildcard and string.find(head.held, wildcard, 1, true))
end

-- Moves a channel's head to its next older message after the cursor, fetching headers a page at a time.
local function advance(head, pageSize)
  head.at = head.at + 1
  if head.at > #head.page then
    if head.isLastPage then return false end
    local below = head.page[#head.page] or (head.prefix .. RANGE_END)
    local from = head.prefix .. struct.pack('>d', since + 1)
    head.page, head.at = call('ZREVRANGEBYLEX', MESSAGE_INDEX, '(' .. below, '[' .. from, 'LIMIT', 0, pageSize), 1
    head.isLastPage = #head.page < pageSize
    if #head.page == 0 then return false end
  end
  local _
  head.seq, _, head.size, _, head.target, head.senderId = struct.unpack(HEADER, head.page[head.at], #head.prefix + 1)
  return true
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

-- Gives the fields and sizes of the messages that fit, newest first, and the highest seq that did not.
local function mergeNewest(candidates, tags)
  local tagPlaces, heap, fields, sizes, count = {}, {}, {}, {}, 0
  for place, tag in ipairs(tags) do tagPlaces[tag] = string.char(place) end
  local pageSize = math.min(1000, math.floor(limit / math.max(#candidates, 1)) + 8)
  for _, head in ipairs(candidates) do
    if advance(head, pageSize) then heap[#heap + 1] = head end
  end
  for at = math.floor(#heap / 2), 1, -1 do siftDown(heap, at) end

  while heap[1] do
    local head = heap[1]
    if isVisible(head, tagPlaces) then
      room = room - head.size
      if count == limit or room < 0 then return fields, sizes, head.seq end
      count = count + 1
      fields[count], sizes[count] = struct.pack('>c1d', 'm', head.seq), head.size
    end
    if not advance(head, pageSize) then
      local last = table.remove(heap)
      if last ~= head then heap[1] = last end
    end
    siftDown(heap, 1)
  end
  return fields, sizes, -1
end

-- Joined into a few large strings, which the client decodes far faster than many small ones.
local function fetchPieces(fields, sizes)
  local pieces, group, bytes = {}, {}, 0
  for i = #fields, 1, -1 do
    group[#group + 1], bytes = fields[i], bytes + sizes[i]
    if bytes >= PIECE_BYTES or i == 1 then
      pieces[#pieces + 1] = table.concat(call('HMGET', MESSAGES, unpack(group)))
      group, bytes = {}, 0
    end
  end
  return pieces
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

  local fields, sizes, lastCut = mergeNewest(candidates, agent.tags)
  return 'ok', {
    fetchPieces(fields, sizes), withChannels == '1' and channelIds or {}, isReset and 1 or 0,
    math.max(lastEvicted, lastCut), lastExpired, lastSeq, state.seq, lastActivity,
  }
end)
