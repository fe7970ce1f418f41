policies:
  - {name: server, match: {protocol: tcp, host: "127.0.0.1:PORT"}, timeout: 1m, breaker: on}
