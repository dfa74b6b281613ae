-- Runs one operation on an open state in which nothing is overdue.
--
-- The script gives {status, epoch, its start, change, lost to capacity, lost to bytes, expired, result}.
-- The status is:
--   ok      the result is the operation's
--   again   the operation has not begun, because chores came first; call it again
--   heavy   the read would take more than it may
--   limit   the result names the limit that it would pass; nothing changed
--   format  the result is the stored format, which this code cannot read; nothing changed

local function run(operation)
  local unknownFormat = openState()
  if unknownFormat then return { 'format', '', 0, 0, 0, 0, 0, unknownFormat } end
  local status, result = 'again', nil
  if expire() then status, result = operation() end
  saveRing()
  return { status, state.epoch, state.start, state.change, lost.capacity, lost.bytes, lost.expiry, result or 0 }
end
