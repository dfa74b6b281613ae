-- Merges what an agent may see on its channels, from the newest message back.

-- Lua can pass only so many arguments to one call.
local PAGE = 1000

-- The agent's channels, or those of them in the set `only`, each with the places of the tags held there.
local function sourcesOf(agent, only)
  local sources, closing = {}, closingChannels()
  for i, channelId in ipairs(agent.channelIds) do
    if not closing[channelId] and (not only or only[channelId]) then
      sources[#sources + 1] = { channel = getChannel(channelId), held = agent.held[i], prefix = headerPrefix(channelId) }
    end
  end
  return sources
end

-- The rule of window/visibility.ts.
local function visibilityFor(agent)
  local places = {}
  for place, tag in ipairs(agent.tags) do places[tag] = string.char(place) end
  local function holds(held, tag) return places[tag] and string.find(held, places[tag], 1, true) end
  return function(target, senderId, held)
    return target == '' or senderId == agent.id or target == agent.id or target == 'instance:' .. agent.id
      or holds(held, target) or holds(held, '*') or holds(held, 'instance:' .. target) or holds(held, 'instance:' .. senderId)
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

-- `bounds` is where these start in ARGV: limit, room in bytes, and the most steps and bytes that the read may take.
-- Gives a status for run.lua, the fields of the messages that fit, newest first, and the highest seq that did not.
local function mergeNewest(sources, since, isVisible, bounds)
  local limit, room = tonumber(ARGV[bounds]), tonumber(ARGV[bounds + 1])
  local mostSteps, bytes = tonumber(ARGV[bounds + 2]), tonumber(ARGV[bounds + 3])
  if mostSteps > LONG_READ_STEPS and isResting() then return 'rest' end
  local steps = mostSteps - #sources

  -- Moves a source to its next older message that is visible. Pages start small, since most channels give few, and double.
  local function advance(source)
    while steps >= 0 do
      local page = source.page
      for at = source.at + 1, #page do
        local seq, size, target, senderId = struct.unpack(HEADER_FOR_READERS, page[at], #source.prefix + 1)
        if isVisible(target, senderId, source.held) then
          source.at, source.seq, source.size = at, seq, size
          return true
        end
      end
      if source.isLastPage then return false end
      local below, from = page[#page] or (source.prefix .. RANGE_END), source.prefix .. struct.pack('>d', since + 1)
      page = call('ZREVRANGEBYLEX', MESSAGE_INDEX, '(' .. below, '[' .. from, 'LIMIT', 0, source.pageSize)
      source.page, source.at, source.isLastPage = page, 0, #page < source.pageSize
      source.pageSize, steps = math.min(2 * source.pageSize, PAGE), steps - #page
    end
  end

  local heap, fields, lastCut = {}, {}, -1
  for _, source in ipairs(sources) do
    source.page, source.at, source.pageSize = {}, 0, math.min(PAGE, math.floor(limit / #sources) + 4)
    if source.channel.count > 0 and source.channel.lastSeq > since and advance(source) then heap[#heap + 1] = source end
  end
  for at = math.floor(#heap / 2), 1, -1 do siftDown(heap, at) end

  while heap[1] and steps >= 0 and bytes >= 0 do
    local source = heap[1]
    room, bytes = room - source.size, bytes - source.size
    if #fields == limit or room < 0 then
      lastCut = source.seq
      break
    end
    fields[#fields + 1] = messageField(source.seq)
    if not advance(source) then
      local last = table.remove(heap)
      if last ~= source then heap[1] = last end
    end
    siftDown(heap, 1)
  end
  if mostSteps - steps > LONG_READ_STEPS then noteLongRead() end
  if steps < 0 or bytes < 0 then return 'heavy' end
  return 'ok', fields, lastCut
end

-- Not joined here: Lua hashes every string that it makes, and the replicas have more time than the shard.
local function fetchMessages(fields)
  local pages = {}
  for first = 1, #fields, PAGE do
    pages[#pages + 1] = call('HMGET', MESSAGES, unpack(fields, first, math.min(first + PAGE - 1, #fields)))
  end
  return pages
end
