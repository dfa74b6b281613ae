-- Runs one operation on an open state in which nothing is overdue.
--
-- The script gives {status, epoch, its start, change, lost to capacity, lost to bytes, expired, result}.
-- The status is:
--   ok      the result is the operation's
--   again   the operation has not begun, because chores came first; call it again
--   sweep   the same, but call sweep.lua first
--   heavy   the read would take more than it may
--   rest    the read could be long, and another has just been; call it again in a moment
--   limit   the result names the limit that it would pass; nothing changed
--   format  the result is the stored format, which this code cannot read; nothing changed

-- The set of channels that are deleted but not yet cleaned up. Reads leave them out, and writes to them wait.
local function closingChannels()
  local closing = {}
  for _, member in ipairs(membersUnder(AGENT_INDEX, 'x', -1)) do closing[string.sub(member, 2)] = true end
  return closing
end

-- Also ends pins, and brings the ring within a byte bound that was lowered. Gives whether the call's budget sufficed.
local function expire()
  while true do
    local channelId, receivedAt = oldestMessage()
    local isExpired = channelId and receivedAt <= state.now - TTL
    local pinChannel, pinSeq = duePin()
    if not isExpired and not pinChannel and not (channelId and heldBytes() > MAX_BYTES) then return true end
    if budget <= 0 then return false end
    budget = budget - 1
    if isExpired or not pinChannel then
      dropOldest(channelId, isExpired and 'expiry' or 'bytes')
    elseif unpin(pinChannel, pinSeq) > state.now - TTL then
      trimChannel(pinChannel)
    end
  end
end

local function run(operation)
  local unknownFormat = openState()
  if unknownFormat then return { 'format', '', 0, 0, 0, 0, 0, unknownFormat } end
  local status, result = 'again', nil
  if expire() then status, result = operation() end
  saveRing()
  return { status, state.epoch, state.start, state.change, lost.capacity, lost.bytes, lost.expiry, result or 0 }
end
