return function(who)
  local walls, total = {}, 0
  for y = 0, 99 do
    for x = 0, 99 do
      local edge = x == 0 or y == 0 or x == 99 or y == 99
      walls[y * 100 + x] = (edge or (x % 4 == 2 and (y + x * 7) % 23 > 1)) and 1 or 0
    end
  end
  for round = 1, 10 do
    local distance, queue, head = {}, {101}, 1
    for at = 0, 9999 do distance[at] = -1 end
    distance[101] = 0
    while head <= #queue do
      local at = queue[head]
      head = head + 1
      for _, step in ipairs({1, 100, -1, -100}) do
        local next = at + step
        if walls[next] == 0 and distance[next] < 0 then
          distance[next] = distance[at] + 1
          queue[#queue + 1] = next
        end
      end
    end
    total = total + distance[9897]
  end
  return total
end
