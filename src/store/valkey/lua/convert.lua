-- Runs some commands of the conversion to format 3, all at once. The first call shuts out the released replicas.
--   ARGV    database; the attempt, or "" to join or begin one; then each command as: name, key's place, count, arguments
--   result  {the attempt, the last command's reply}, or nil, having done nothing, if that attempt is over
local call, META, RECORDS, CHANGES = redis.call, unpack(KEYS)
if ARGV[1] ~= '0' then call('SELECT', ARGV[1]) end
local format = call('HGET', META, 'format')
if format == '1' or format == '2' or (not format and call('EXISTS', unpack(KEYS, 5)) > 0) then
  -- Records beside an older format are from before a restore.
  if format then call('UNLINK', RECORDS, CHANGES) end
  call('HSET', META, 'format', 3, 'converting', table.concat(call('TIME'), '.'))
end
local began = call('HGET', META, 'converting')
-- After a failover a scan's cursor means nothing, and the last steps may be lost.
local attempt = began and began .. string.match(call('INFO', 'replication'), 'master_replid:(%x+)')
if not attempt or (ARGV[2] ~= '' and ARGV[2] ~= attempt) then return nil end

local at, reply = 3, false
while ARGV[at] do
  local last = at + 2 + ARGV[at + 2]
  reply = call(ARGV[at], KEYS[ARGV[at + 1] + 1], unpack(ARGV, at + 3, last))
  at = last + 1
end
return { attempt, reply }
