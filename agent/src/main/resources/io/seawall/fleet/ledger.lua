-- One replica's beat: it reports on each limit, and leases a part of it. Ledger.java has the
-- order of the fields. Its cost does not grow with the replicas, since their totals are kept.
--
-- KEYS[1], a hash, has the limits under "" and each replica's holdings under its id.
-- KEYS[2], a sorted set, has the time of each replica's last beat.

local DEAD_MS = 5000 -- A replica that is silent for this long loses its holdings.
local GAP_MS = 1500 -- With no beat at all for this long, the fault was Redis's or the network's.
local SETTLE_MS = 3500 -- The replicas then get this long to come back.
local MOST_LIMITS = tonumber(ARGV[2])
local FIELDS = 14
local HELD, CLAIMED, DEMAND, SUMS, BORN, GRANTED, PAID = 1, 2, 3, 6, 7, 8, 9

local me = ARGV[1]

local function load(field)
  local packed = redis.call('HGET', KEYS[1], field)
  return packed and cmsgpack.unpack(packed)
end

-- Redis may have evicted one key and kept the other.
local fleet, replicas = load(''), redis.call('ZCARD', KEYS[2])
if not fleet or redis.call('HLEN', KEYS[1]) ~= replicas + 1 then
  redis.call('DEL', KEYS[1], KEYS[2])
  fleet = {at = 0, lag = 0, settled = 0, limits = {}}
end
local limits = fleet.limits

-- The clock of a new master may be behind. The fleet's own goes on from where it was.
local time = redis.call('TIME')
local step = time[1] * 1000 + time[2] / 1000 + fleet.lag - fleet.at
local elapsed = math.max(0, step)
local now = fleet.at + elapsed
fleet.at, fleet.lag = now, fleet.lag + elapsed - step
if math.abs(step) > GAP_MS then
  fleet.settled = now + SETTLE_MS
end
local settling = now < fleet.settled

local function withdraw(holdings)
  for id, holding in pairs(holdings) do
    local limit = limits[id]
    if limit and limit.born == holding[BORN] then
      for i = 1, SUMS do
        limit.sums[i] = limit.sums[i] - holding[i]
      end
    end
  end
end

if not settling then
  for _, dead in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], 0, now - DEAD_MS, 'LIMIT', 0, 100)) do
    withdraw(load(dead))
    redis.call('HDEL', KEYS[1], dead)
    redis.call('ZREM', KEYS[2], dead)
  end
end

-- Each policy has a limit for the destinations that are yet to be called, which takes no room.
local function room(id)
  return id:sub(-1) == '\n' and 0 or 1
end

local count = 0
for id, limit in pairs(limits) do
  -- While calls wait for them, a few tokens are not lost for being leased late.
  local slack = limit.rate > 0 and limit.sums[DEMAND] > limit.rate * 1000 and 3 or 0
  limit.top = limit.size + slack
  limit.level = limit.level + limit.rate * elapsed / 1000
  if limit.level >= limit.size and now - limit.wanted > DEAD_MS and not settling then
    limits[id] = nil
  else
    count = count + room(id)
  end
end

local before = load(me)
withdraw(before or {})

-- Each version of the policy file counts while a replica runs it.
local function keepToTheLowest(limit, size, rate)
  limit.versions[size .. ' ' .. rate] = {size, rate, now}
  for name, version in pairs(limit.versions) do
    if now - version[3] > DEAD_MS and not settling then
      limit.versions[name] = nil
    else
      size, rate = math.min(size, version[1]), math.min(rate, version[2])
    end
  end
  if limit.rate and rate < limit.rate then
    limit.lowered = now
  end
  limit.size, limit.rate = size, rate
end

local holdings, granted = {}, {}
for at = 3, #ARGV, FIELDS do
  local id = ARGV[at]
  local field = {}
  for i = 1, FIELDS - 1 do
    field[i] = tonumber(ARGV[at + i])
  end
  local wanted, size, rate, level, paid, spent, need, ask, using = unpack(field)
  local limit = limits[id]
  if not limit and wanted == 1 and count + room(id) <= MOST_LIMITS then
    limit = {born = now, top = size, level = level, versions = {}, sums = {0, 0, 0, 0, 0, 0}}
    limits[id] = limit
    count = count + room(id)
  end
  if limit then
    keepToTheLowest(limit, size, rate)
    if wanted == 1 then
      limit.wanted = now
    end
    if rate == 0 then
      limit.level, limit.top = limit.size, limit.size
    elseif settling and not before then
      -- What the replicas remember stands in for what Redis has lost.
      limit.level = math.min(limit.level, level)
    end

    -- A replica that never got an answer offers the same tokens again.
    local earlier = before and before[id]
    local due = math.max(0, paid + spent - math.max(paid, earlier and earlier[PAID] or 0))
    limit.level = math.min(limit.level, limit.top + math.min(due, limit.rate)) - due
    -- A debt rejects every call until it is paid. So it goes little beyond the replicas' credit,
    -- and tokens that were leased at a higher rate leave none.
    local wasLowered = limit.lowered and now - limit.lowered < GAP_MS
    limit.level = math.max(limit.level, wasLowered and 0 or -limit.rate - 3 * replicas)

    -- What it needs, the others must give up. What else it asks for, it gets if nobody needs it.
    local sums, whole = limit.sums, math.floor(limit.level)
    local claimed = math.max(need, math.min(ask, whole - sums[CLAIMED]))
    local free = whole - sums[HELD]
    if rate == 0 and earlier then
      -- A replica that joins may hold permits that nobody granted, which takes none from this one.
      free = math.max(free, math.min(using, earlier[GRANTED]))
    end
    granted[id] = math.max(0, math.min(claimed, free))
    local holding = {math.max(granted[id], using), claimed, unpack(field, 10)}
    for i = 1, SUMS do
      sums[i] = sums[i] + holding[i]
    end
    holding[BORN], holding[GRANTED], holding[PAID] = limit.born, granted[id], paid + spent
    holdings[id] = holding
  end
end

redis.call('ZADD', KEYS[2], now, me)
local reply = {redis.call('ZCARD', KEYS[2]), redis.call('ZCOUNT', KEYS[2], 0, now - GAP_MS),
  settling and 1 or 0, before and 1 or 0}
local lifetime = 0
for id, limit in pairs(limits) do
  limit.level = math.min(limit.level, limit.top)
  if limit.rate > 0 then
    lifetime = math.max(lifetime, (limit.size - limit.level) / limit.rate)
  end
  local line = {id, now - limit.born, limit.size, limit.rate, limit.level,
    granted[id] or 0, unpack(limit.sums, DEMAND)}
  for _, value in ipairs(line) do
    reply[#reply + 1] = value
  end
end

-- The keys outlive every replica until the buckets are full again, so a restart wins nothing.
redis.call('HSET', KEYS[1], '', cmsgpack.pack(fleet), me, cmsgpack.pack(holdings))
for _, key in ipairs(KEYS) do
  redis.call('EXPIRE', key, math.ceil(math.min(lifetime, 1e8)) + 60)
end
for i, value in ipairs(reply) do
  reply[i] = tostring(value)
end
return reply
