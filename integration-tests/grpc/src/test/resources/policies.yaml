# The first word of a method's name chooses its policy.
defaults:
  timeout: 30s
  retry: {attempts: 3, backoff: 10ms, budget: off}

policies:
  - name: billing
    match: {protocol: grpc, class: io.seawall.it.grpc.app.Billing}
    breaker: {force: open}
  - name: timeout
    match: {protocol: grpc, path: /timeout.*/*}
    timeout: 1s
  - name: idle
    match: {protocol: grpc, path: /idle.*/*}
    timeout: {idle: 1s, connect: 1s}
  - name: retry
    match: {protocol: grpc, path: [/retry.Orders/Get, /retry.Orders/Any*]}
    timeout: 1s
    retry: on
  - name: backoff
    match: {protocol: grpc, path: /backoff.Orders/Get}
    timeout: 1m
    retry: {backoff: 40s, max-backoff: 40s, jitter: none}
  - name: breaker
    match: {protocol: grpc, path: /breaker.*/*}
    timeout: 1s
    breaker: {consecutive-failures: 3, open: 1h}
  - name: recovering
    match: {protocol: grpc, path: /recovering.*/*}
    breaker: on
  - name: bulkhead
    match: {protocol: grpc, path: /bulkhead.*/*}
    bulkhead: 1
  - name: queue
    match: {protocol: grpc, path: /queue.*/*}
    bulkhead: {max-concurrent: 1, max-wait: 30s}
  - name: rate
    match: {protocol: grpc, path: /rate.*/*}
    rate-limit: 1/h
  - name: fault-io
    match: {protocol: grpc, path: /fault.Orders/Io}
    fault: {probability: 100%, error: io}
  - name: fault-status
    match: {protocol: grpc, path: /fault.Orders/Status}
    fault: {probability: 100%, error: 429}
  - name: fault-delay
    match: {protocol: grpc, path: /fault.Orders/Delay}
    timeout: 1s
    fault: {probability: 100%, delay: 20s}
  - name: mixed
    match: {protocol: [http, grpc], path: /mixed.*/*}
    fallback: {status: 200}
    deadline-header: X-Left
  - name: chaos
    match: {protocol: grpc, path: [/chaos.Orders/Get]}
    timeout: 300ms
    retry: on
    bulkhead: {max-concurrent: 4, max-wait: 5s}
  - name: chaos-writes
    match: {protocol: grpc, path: /chaos.*/*}
    timeout: 300ms
    bulkhead: {max-concurrent: 4, max-wait: 5s}
  - name: patient-reads
    match: {protocol: grpc, path: /patient.Orders/Get}
    retry: on
  - name: patient
    match: {protocol: grpc, path: /patient.*/*}
    breaker: on
    bulkhead: 100
  # It names no protocol, so it must leave gRPC alone.
  - name: others
    match: {path: /unnamed.*/*}
    timeout: 1ms
  - name: http-and-jdbc
    timeout: 1m
    retry: off

inbound:
  # The same here.
  - name: unnamed
    match: {path: /unnamed.*/*}
    rate-limit: 1/h
  - name: one
    match: {protocol: grpc, path: [/one.*/*, /grpc.health.v1.Health/*]}
    max-concurrent: 1
  - name: lost
    match: {protocol: grpc, path: /lost.*/*}
    max-concurrent: 1
  - name: rate
    match: {protocol: grpc, path: /rate.*/*}
    rate-limit: 1/h
    retry-after: 7s
  - name: deadline
    match: {protocol: grpc, path: /deadline.*/*}
    deadline: 1s
  - name: patient
    match: {protocol: grpc}
    max-concurrent: 100
    deadline: 1m
