# A test chooses its policy by the name of its database.
defaults:
  timeout: 2s
policies:
  - name: timed
    match: {database: timed}
  - name: idle
    match: {database: idle}
    timeout: {attempt: none, idle: 2s}
  - name: total
    match: {database: total}
    timeout: {attempt: 2s, total: 3500ms}
    retry: {attempts: 10, backoff: 10ms}
  - name: connects
    match: {database: connects}
    retry: {attempts: 3, backoff: 500ms, multiplier: 1, jitter: none}
  - name: statements
    match: {database: statements}
    retry: {attempts: 3, backoff: 10ms, statements: true}
  - name: opens
    match: {database: opens}
    breaker: {consecutive-failures: 1, open: 1h}
  - name: opens-late
    match: {database: opens_late}
    breaker: {consecutive-failures: 8, open: 1h}
  - name: recovers
    match: {database: recovers}
    breaker: {consecutive-failures: 1, open: 2s, probes: 1}
  - {name: infers, match: {database: infers}, breaker: on}
  - name: narrow
    match: {database: narrow}
    timeout: 1m
    bulkhead: 1
  - {name: forced-open, match: {database: forced_open}, breaker: {force: open}}
  - name: forced-closed
    match: {database: forced_closed}
    breaker: {consecutive-failures: 1, force: closed}
  - {name: adaptive, match: {database: adaptive}, bulkhead: auto}
  - {name: paced, match: {database: paced}, rate-limit: {rate: 1/m, burst: 2}}
  - name: patient
    match: {database: patient}
    timeout: 1m
    breaker: {consecutive-failures: 1, open: 1h}
  - name: observed
    match: {database: observed}
    mode: observe
    timeout: 200ms
    retry: {attempts: 3, backoff: 10ms, statements: true}
    breaker: {consecutive-failures: 1, open: 1h}
    rate-limit: {rate: 1/m, burst: 1}
    bulkhead: 1
    fault: {probability: 100%, error: io}
  - {name: billing-only, match: {database: billing_only, class: io.seawall.it.jdbc.app.Billing}}
  - name: failing
    match: {database: failing, class: io.seawall.it.jdbc.app.Billing}
    fault: {probability: 100%, error: io}
  - name: failing-twice
    match: {database: failing_twice, class: io.seawall.it.jdbc.app.Billing}
    retry: {attempts: 2, backoff: 10ms}
    breaker: {consecutive-failures: 2, open: 1h}
    fault: {probability: 100%, error: 503}
  - name: slowed
    match: {database: slowed, class: io.seawall.it.jdbc.app.Billing}
    timeout: 6s
    fault: {probability: 100%, delay: 4500ms}
  - name: stalled
    match: {database: stalled, class: io.seawall.it.jdbc.app.Billing}
    fault: {probability: 100%, delay: 1h}
inbound:
  - {name: requests, deadline-header: X-Timeout-Ms}
