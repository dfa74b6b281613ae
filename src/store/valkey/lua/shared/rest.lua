-- Keeps the long reads of several replicas from running back to back. The store answers nobody until it has run all
-- that arrived together, so it would look hung.

local LONG_READ_STEPS, REST_MS, REST_IS_DUE = 5000, 20, 0

local function noteLongRead() call('HSET', META, 'rest', REST_IS_DUE) end

-- Time stands still within a script, so the next one begins the rest.
local function isResting()
  local restEnd = tonumber(call('HGET', META, 'rest'))
  if restEnd == REST_IS_DUE then
    restEnd = state.storeNow + REST_MS
    call('HSET', META, 'rest', restEnd)
  end
  -- An end that is further off comes from another clock.
  return restEnd and restEnd > state.storeNow and restEnd <= state.storeNow + REST_MS
end
