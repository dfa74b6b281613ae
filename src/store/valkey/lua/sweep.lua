-- Expires messages and history that nobody reads, and carries on chores that their own replica may have left.
--   result  none

return run(function()
  return finishChores() and expireHistory() and 'ok' or 'again'
end)
