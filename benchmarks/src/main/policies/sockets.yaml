policies:
  - {name: server, match: {protocol: tcp, host: ["127.0.0.1:PORT", "localhost:PORT"]}, timeout: 1m, breaker: on}
