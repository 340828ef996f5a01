return function(who)
  local seed, cave, total = 1, {}, 0
  for x = 0, 3999 do
    seed = (seed * 75 + 74) % 65537
    cave[x] = seed % 100 < 45 and 1 or 0
  end
  for round = 1, 8 do
    local smooth = {}
    for at = 0, 3999 do smooth[at] = 1 end
    for y = 1, 48 do
      for x = 1, 78 do
        local count = 0
        for dy = -1, 1 do for dx = -1, 1 do count = count + cave[(y + dy) * 80 + x + dx] end end
        smooth[y * 80 + x] = count >= 5 and 1 or 0
      end
    end
    cave = smooth
  end
  for at = 0, 3999 do total = total + cave[at] end
  return total
end
