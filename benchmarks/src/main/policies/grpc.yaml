policies:
  - {name: loopback, match: {protocol: grpc}, timeout: 1m, breaker: on, bulkhead: 100}
inbound:
  - {name: served, match: {protocol: grpc}, max-concurrent: 100, deadline: 1m}
