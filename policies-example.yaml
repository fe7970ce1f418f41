# A policy file to start from. Unedited, it ends hangs and nothing else. Add your own hosts and packages, then:
#
#   java -jar seawall-agent.jar check policies-example.yaml
#   java -javaagent:seawall-agent.jar=policies-example.yaml -jar app.jar
#
# Every key is described in docs/policy.md.

version: 1

# Each policy inherits these and may override them key by key.
defaults:
  # A download, an upload or a stream may take any time, but fails after 60 s with no data.
  timeout: {connect: 15s, idle: 60s}
  # While one destination is down, reject calls to it at once.
  breaker: on
  # No limit, until calls to one destination hang or would time out in its queue.
  bulkhead: auto

# A call gets the first policy that matches it, so exceptions come first and catch-alls last.
# A call that matches none is left alone.
policies:
  # Schema migrations may run for hours, and must never be cut short.
  - name: migrations
    match:
      class: [org.flywaydb.**, liquibase.**]
    mode: off

  # Exports, event streams and long polls can be silent on purpose. Allow more than their longest silence.
  - name: silent
    match:
      path: [/exports/**, /events/**]
    timeout: {idle: 15m}

  # Where you know a dependency, give it real limits. Only GET, HEAD and OPTIONS are retried, and requests
  # that have the header named here. Name a header only if the server really uses it to drop duplicates.
  - name: payments
    match:
      host: "${PAYMENTS_HOST:payments.internal}"
    timeout: {attempt: 2s, total: 7s}
    retry: {attempts: 3, idempotency-header: Idempotency-Key}
    # However slow it gets, it holds at most 20 of your threads.
    bulkhead: 20

  # Reports get long queries, but only a few at once. A class matches anywhere on the
  # calling thread's stack, so this holds through Spring and Hibernate.
  - name: reports
    match:
      protocol: jdbc
      class: com.acme.reports.**
    timeout: {attempt: 1h, idle: none}
    bulkhead: {max-concurrent: 4, max-wait: 10s}

  # A statement shows no progress until it ends, so only attempt can end one that hangs. It is then
  # cancelled on the server. Choose a time that none of yours comes near.
  - name: databases
    match:
      protocol: jdbc
    timeout: {attempt: 10m, idle: 10m}

  # gRPC is covered only where a policy names it. A long poll looks like any other unary call, so
  # choose a time that none of yours comes near. Streams are never cut.
  # - name: grpc
  #   match:
  #     protocol: grpc
  #   timeout: {attempt: 10m, idle: none, connect: none}

  # Each host gets its own breaker and bulkhead.
  - name: other-http
    match:
      protocol: http
