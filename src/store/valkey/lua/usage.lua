-- Measures the window.
--   result  {bytes, agents, channels}

return run(function()
  saveRing()
  return 'ok', { heldBytes(), countUnder(AGENT_INDEX, 'a'), countUnder(MESSAGE_INDEX, 'c') }
end)
