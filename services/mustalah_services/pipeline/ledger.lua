-- The ledger's atomic steps. ARGV is the step's name, its options as JSON, then any binary values.
--
--   job:ID             hash: corpus, total, digest, warnings, accepted, started, settled (documents that have left the
--                      ledger), and the store's counts: added, replaced, unchanged, succeeded, failed
--   batch:ID           hash: manifest, jobs, version, stage, lane, size, accepted, since, attempts, holder,
--                      missed, fingerprint, words, release
--   batch:ID:OUTPUT    the documents, and what the stages have made of them
--   waiting:LANE       batches that the window has not let in yet, by their turn
--   active:LANE        batches in the pipeline
--   unfinished         hash: each corpus's number of jobs in flight
--   ages               all batches, by the time they were accepted

local PREFIX = 'mustalah:'
local LANES = { 'small', 'bulk' }
local OUTPUTS = { 'documents', 'tagged', 'candidates', 'results' }
local FINISHED_JOB_SECONDS = 60
-- What the stages make of a batch is many times its size, so the window counts bytes too.
local WINDOW_BYTES_PER_BATCH = 1500000

local options = cjson.decode(ARGV[2])
local clock = redis.call('TIME')
local microseconds = clock[1] * 1000000 + clock[2]
local now = microseconds / 1000000

local function whole(number) return string.format('%.0f', number) end
local function batch_key(id) return PREFIX .. 'batch:' .. id end
local function job_key(id) return PREFIX .. 'job:' .. id end

-- What can be rebuilt stays out of the log on disk.
local function unlogged(...)
  redis.set_repl(redis.REPL_NONE)
  redis.call(...)
  redis.set_repl(redis.REPL_ALL)
end

local function count(name, amount) redis.call('HINCRBYFLOAT', PREFIX .. 'counters', name, amount) end

local function count_all(counts)
  for name, amount in pairs(counts) do count(name, amount) end
end

-- A Celery message (protocol 2) on Kombu's list for the stage and priority. Pushing it from here makes recording
-- a step and announcing the next one atomic.
local function message(id, stage, lane)
  local queue = PREFIX .. stage
  local text = string.format(
    '{"body":"[[\\"%s\\"],{},{}]","content-type":"application/json","content-encoding":"utf-8",' ..
    '"headers":{"lang":"py","task":"%s","id":"%s"},' ..
    '"properties":{"delivery_tag":"%s","delivery_info":{"exchange":"","routing_key":"%s"}}}', id, stage, id, id, queue)
  return lane == 'small' and queue or queue .. '/9', text
end

local function send(id, stage)
  redis.call('HSET', batch_key(id), 'stage', stage, 'holder', '', 'missed', '', 'since', now)
  redis.call('LPUSH', message(id, stage, redis.call('HGET', batch_key(id), 'lane')))
end

local function fill_window()
  local window = tonumber(redis.call('GET', PREFIX .. 'window'))
  for _, lane in ipairs(LANES) do
    local active, bytes = redis.call('SMEMBERS', PREFIX .. 'active:' .. lane), 0
    for _, id in ipairs(active) do bytes = bytes + redis.call('HGET', batch_key(id), 'size') end
    for _ = #active + 1, window do
      local id = bytes < window * WINDOW_BYTES_PER_BATCH and redis.call('ZPOPMIN', PREFIX .. 'waiting:' .. lane)[1]
      if not id then break end
      bytes = bytes + redis.call('HGET', batch_key(id), 'size')
      redis.call('SADD', PREFIX .. 'active:' .. lane, id)
      send(id, redis.call('HGET', batch_key(id), 'stage'))
    end
  end
end

-- Versions follow the clock, but never backwards, and never below what the store has seen.
local function take_versions(amount)
  local last = tonumber(redis.call('GET', PREFIX .. 'version') or 0)
  local first = math.max(last + 1, tonumber(options.floor) + 1, microseconds)
  redis.call('SET', PREFIX .. 'version', whole(first + amount - 1))
  return first
end

local function add(batch, manifest, version, accepted, turn)
  redis.call('HSET', batch_key(batch.id), 'manifest', manifest, 'version', whole(version), 'stage', batch.stage,
    'lane', options.lane, 'size', batch.size, 'accepted', accepted, 'since', now, 'attempts', 0, 'holder', '',
    'fingerprint', '', 'words', 0, 'jobs', table.concat(batch.jobs, ' '))
  redis.call('PERSIST', batch_key(batch.id) .. ':documents')
  redis.call('ZADD', PREFIX .. 'waiting:' .. options.lane, turn, batch.id)
  redis.call('ZADD', PREFIX .. 'ages', accepted, batch.id)
  redis.call('HINCRBY', PREFIX .. 'backlog', options.lane, batch.size)
end

-- Drop the documents that were sent ahead for batches that aren't added. One that a repeated step added stays.
local function drop_unclaimed()
  for _, batch in ipairs(options.batches) do
    if redis.call('EXISTS', batch_key(batch.id)) == 0 then redis.call('DEL', batch_key(batch.id) .. ':documents') end
  end
end

local function remove(id)
  local lane, size = unpack(redis.call('HMGET', batch_key(id), 'lane', 'size'))
  redis.call('HINCRBY', PREFIX .. 'backlog', lane, -size)
  redis.call('SREM', PREFIX .. 'active:' .. lane, id)
  redis.call('ZREM', PREFIX .. 'ages', id)
  redis.call('DEL', batch_key(id))
  for _, output in ipairs(OUTPUTS) do redis.call('DEL', batch_key(id) .. ':' .. output) end
end

local function is_held(id)
  local stage, holder = unpack(redis.call('HMGET', batch_key(id), 'stage', 'holder'))
  return stage == options.stage and holder == options.holder
end

local steps = {}

function steps.accept()
  local known = {}
  for _, job in ipairs(options.jobs) do
    if redis.call('EXISTS', job_key(job.id)) == 1 then table.insert(known, job.id) end
  end
  if #known > 0 or tonumber(redis.call('HGET', PREFIX .. 'backlog', options.lane) or 0) >= options.backlog then
    drop_unclaimed()
    return { #known > 0 and 'known' or 'full', known }
  end
  for _, job in ipairs(options.jobs) do
    redis.call('HSET', job_key(job.id), 'corpus', options.corpus, 'total', job.total, 'digest', job.digest,
      'warnings', job.warnings, 'accepted', now, 'started', 0, 'settled', 0, 'succeeded', 0, 'failed', 0)
  end
  for index, batch in ipairs(options.batches) do
    -- Each batch's turn is a little later than the one before, so a newer job overtakes the tail of a huge one.
    add(batch, ARGV[index + 2], take_versions(batch.count), now, now + (index - 1) / 4)
  end
  redis.call('HINCRBY', PREFIX .. 'unfinished', options.corpus, #options.jobs)
  redis.call('SET', PREFIX .. 'window', options.window)
  count_all(options.counts)
  fill_window()
  return { 'accepted', {} }
end

function steps.take_version() return whole(take_versions(1)) end

-- Take the batch that a message named. Taking it twice is harmless, as a reply can be lost.
local function take(id, claimed, alone_allowed)
  local stage, holder, lane, attempts, jobs =
    unpack(redis.call('HMGET', batch_key(id), 'stage', 'holder', 'lane', 'attempts', 'jobs'))
  if stage ~= options.stage or (holder ~= '' and holder ~= options.holder) then return false end
  local suspect = attempts ~= '0'
  if suspect and not alone_allowed then return false end
  -- A claim that a restart forgets is only a missing message, which the sweeper resends.
  unlogged('HSET', batch_key(id), 'holder', options.holder, 'since', now)
  local queue, text = message(id, stage, lane)
  unlogged('LREM', queue, 0, text)
  for job in string.gmatch(jobs, '%S+') do
    if redis.call('HGET', job_key(job), 'started') == '0' then unlogged('HSET', job_key(job), 'started', 1) end
  end
  table.insert(claimed, { id, unpack(redis.call('HMGET', batch_key(id), 'manifest', 'version', 'accepted',
    'attempts', 'fingerprint', 'words', 'lane')) })
  return suspect
end

-- With a `limit` above one, others that wait at the stage come along. A batch that has failed before goes alone.
function steps.claim()
  local claimed = {}
  if take(options.id, claimed, true) or #claimed == 0 or options.limit == 1 then return claimed end
  for _, lane in ipairs(LANES) do
    for _, id in ipairs(redis.call('SMEMBERS', PREFIX .. 'active:' .. lane)) do
      if id ~= options.id and #claimed < options.limit then take(id, claimed, false) end
    end
  end
  return claimed
end

-- A result counts even from a worker that was given up on.
function steps.advance()
  local key = batch_key(options.id)
  if redis.call('HGET', key, 'stage') ~= options.stage then return end
  unlogged('SET', key .. ':' .. options.output, ARGV[3])
  for _, output in ipairs(options.spent) do redis.call('DEL', key .. ':' .. output) end
  redis.call('HSET', key, 'attempts', 0, 'fingerprint', options.fingerprint, 'words', options.words,
    'release', options.release)
  count_all(options.counts)
  send(options.id, options.next)
end

function steps.resend()
  if not is_held(options.id) then return end
  redis.call('HSET', batch_key(options.id), 'attempts', options.attempts)
  count_all(options.counts)
  send(options.id, options.next)
end

-- Put other batches in one's place: its documents one by one, or its failure.
function steps.replace()
  if not is_held(options.id) then return drop_unclaimed() end
  local version, accepted = unpack(redis.call('HMGET', batch_key(options.id), 'version', 'accepted'))
  remove(options.id)
  for index, batch in ipairs(options.batches) do
    add(batch, ARGV[index + 2], version + index - 1, accepted, accepted)
  end
  count_all(options.counts)
  fill_window()
end

-- Returns whether the job is over. One that the store has only a part of, as after a restore, is left to the store.
local function settle_job(job, documents)
  local key, progress = job_key(job), options.progress[job]
  local total, corpus, succeeded, failed = unpack(redis.call('HMGET', key, 'total', 'corpus', 'succeeded', 'failed'))
  if not total then return false end
  redis.call('HSETNX', key, 'settled', succeeded + failed)
  count('succeeded', math.max(0, progress.succeeded - succeeded))
  count('failed', math.max(0, progress.failed - failed))
  for name, amount in pairs(progress) do redis.call('HSET', key, name, amount) end
  if redis.call('HINCRBY', key, 'settled', documents) < tonumber(total) then return false end
  redis.call('EXPIRE', key, progress.succeeded + progress.failed >= tonumber(total) and FINISHED_JOB_SECONDS or 0)
  if redis.call('HINCRBY', PREFIX .. 'unfinished', corpus, -1) <= 0 then
    redis.call('HDEL', PREFIX .. 'unfinished', corpus)
  end
  return true
end

function steps.forget_if_finished()
  if redis.call('TTL', options.key) >= 0 then redis.call('DEL', options.key) end
end

function steps.settle()
  local finished = {}
  for _, batch in ipairs(options.batches) do
    if redis.call('EXISTS', batch_key(batch.id)) == 1 then
      remove(batch.id)
      count_all(batch.counts)
      for job, documents in pairs(batch.jobs) do
        if settle_job(job, documents) then table.insert(finished, job) end
      end
    end
  end
  fill_window()
  redis.call('PUBLISH', PREFIX .. 'commits', table.concat(options.corpora, ' ') .. '\n' .. table.concat(finished, ' '))
  return finished
end

-- Resend messages that vanished between a queue and a worker, and list the batches that workers hold.
function steps.sweep()
  local held = {}
  for _, lane in ipairs(LANES) do
    for _, id in ipairs(redis.call('SMEMBERS', PREFIX .. 'active:' .. lane)) do
      local stage, holder, since, missed =
        unpack(redis.call('HMGET', batch_key(id), 'stage', 'holder', 'since', 'missed'))
      if holder ~= '' then
        table.insert(held, { id, stage, holder, tostring(now - since) })
      elseif not redis.call('LPOS', message(id, stage, lane)) then
        -- A worker may have just taken the message, and be about to claim its batch.
        if missed == '' then
          unlogged('HSET', batch_key(id), 'missed', now)
        elseif math.abs(now - missed) > options.patience then
          count('retries ' .. stage, 1)
          send(id, stage)
        end
      end
    end
  end
  return held
end

-- The stage of each batch in the pipeline, and the age of the oldest that is still outside it.
function steps.survey()
  local batches = {}
  for _, lane in ipairs(LANES) do
    for _, id in ipairs(redis.call('SMEMBERS', PREFIX .. 'active:' .. lane)) do
      local stage, since = unpack(redis.call('HMGET', batch_key(id), 'stage', 'since'))
      table.insert(batches, { stage, lane, tostring(now - since) })
    end
  end
  local oldest = redis.call('ZRANGE', PREFIX .. 'ages', 0, 0, 'WITHSCORES')[2]
  return { batches, redis.call('ZCARD', PREFIX .. 'ages') - #batches, tostring(now - (oldest or now)) }
end

function steps.beat()
  unlogged('HSET', PREFIX .. 'processes', options.id, ARGV[3])
  unlogged('ZADD', PREFIX .. 'beats', now, options.id)
end

-- A process is alive while it beats and its subscription stands: a killed one is missed at once, a frozen or
-- cut-off one after its lease.
function steps.alive()
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', PREFIX .. 'beats', '-inf', now - options.lease)) do
    unlogged('HDEL', PREFIX .. 'processes', id)
    unlogged('ZREM', PREFIX .. 'beats', id)
  end
  local reports = {}
  for _, id in ipairs(redis.call('ZRANGE', PREFIX .. 'beats', 0, -1)) do
    if redis.call('PUBSUB', 'NUMSUB', PREFIX .. 'alive:' .. id)[2] > 0 then
      table.insert(reports, redis.call('HGET', PREFIX .. 'processes', id))
    end
  end
  return reports
end

return steps[ARGV[1]]()
