# A policy file to start from. Put in your own hosts and packages, then:
#
#   java -jar seawall-agent.jar check policies-example.yaml
#   java -javaagent:seawall-agent.jar=policies-example.yaml -jar app.jar
#
# Every key is described in docs/policy.md.

version: 1

# Each policy inherits these and may override them key by key.
defaults:
  # Choose a time that no healthy call comes near.
  timeout: 10s
  # After repeated failures, reject calls to that one destination for a few seconds.
  breaker: on
  # The most threads that one slow destination can hold. About twice your usual peak is a good start.
  bulkhead: {max-concurrent: 100, max-wait: 100ms}

# A call gets the first policy that matches it, so exceptions come first and catch-alls last.
# A call that matches none is left alone.
policies:
  # Schema migrations may run for hours, and must never be cut short.
  - name: migrations
    match:
      class: [org.flywaydb.**, liquibase.**]
    mode: off

  # Downloads and event streams may take any time, but fail after 60 s with no data.
  - name: streams
    match:
      path: [/exports/**, /events/**]
    timeout: {attempt: none, idle: 60s}

  # A long poll is silent on purpose. Allow more than the server's own wait (20 s for SQS).
  - name: long-polls
    match:
      host: "sqs.*.amazonaws.com"
    timeout: 30s

  # Only GET, HEAD and OPTIONS are retried, and requests that have the header named here.
  # Name a header only if the server really uses it to drop duplicates.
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
    timeout: 5m
    bulkhead: {max-concurrent: 4, max-wait: 10s}

  # A query that times out is cancelled on the server. Only failed connects are retried.
  - name: databases
    match:
      protocol: jdbc
    timeout: 30s
    retry: on

  # Each host gets its own breaker, bulkhead and retry budget.
  - name: other-http
    match:
      protocol: http
    retry: {attempts: 2}
