report: target/report.yaml
metrics: 19464
defaults: {timeout: 1m, retry: on, breaker: on, bulkhead: 100}
policies:
  - {name: stub, match: {database: matched}}
  - {name: loopback, match: {host: 127.0.0.1}}
  - {name: echo, match: {protocol: grpc, path: /load.Echo/Echo}, retry: on}
  - {name: cache, match: {protocol: redis}}
