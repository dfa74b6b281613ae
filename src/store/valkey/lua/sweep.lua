-- Expires messages that nobody reads, and carries on chores that their own replica may have left.
--   result  none

return run(function()
  return finishChores() and 'ok' or 'again'
end)
