-- Runs an operation on sessions alone, without opening the state, which would cost more than the operation.
-- A session names its own epoch, so one from a history that went back is noticed by the next view.
--   ARGV    database; then the script's own, from FIRST_ARG
--   result  {"ok", the operation's result}, or {"format", the stored format} if this code cannot read that

local FIRST_ARG = 2

local function run(operation)
  selectDatabase(ARGV[1])
  local format = call('HGET', META, 'format')
  if isUnknown(format) then return { 'format', format } end
  return { 'ok', operation() or 0 }
end
