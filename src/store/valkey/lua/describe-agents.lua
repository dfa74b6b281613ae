-- Shows what several agents may read. It stops early where they are large, but always gives the first.
--   ARGV    agent ids
--   result  a list of agents, as describeAgent gives them; an unassociated one has no channels

return run(function()
  if not finishChores() then return 'again' end
  local agents = {}
  for at = FIRST_ARG, #ARGV do
    local agent = loadAgent(ARGV[at])
    agents[#agents + 1] = describeAgent(agent)
    budget = budget - 1 - #agent.record / 500
    if budget <= 0 then break end
  end
  return 'ok', agents
end)
